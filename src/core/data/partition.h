#pragma once

#include <cstddef>
#include <cstdint>

namespace softcast {

// Moves the rows whose `goes_left` is 1 to the front, keeps the order on both sides, and returns
// how many went left. `spare` needs room for `count` rows.
std::size_t partition_rows(std::uint32_t* rows, std::size_t count, const std::uint8_t* goes_left,
                           std::uint32_t* spare);

}  // namespace softcast
