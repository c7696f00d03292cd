#pragma once

#include <Rcpp/Lightest>

#include <cstddef>

namespace softcast {

// The Monitor for a parallel_for that shows no progress.
inline void watch_for_interrupt(std::size_t /*finished*/) { Rcpp::checkUserInterrupt(); }

}  // namespace softcast
