#pragma once

#include <cstddef>
#include <cstdint>

namespace softcast {

// Sorts n keys in ascending order, faster than std::sort. `spare` has room for as many.
void radix_sort(std::uint64_t* keys, std::uint64_t* spare, std::size_t n);

}  // namespace softcast
