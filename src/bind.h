#pragma once

#include <Rcpp/Lightest>

#include <cstddef>

namespace softcast {

// The Monitor for a parallel_for that shows no progress.
// Unlike Rcpp::checkUserInterrupt(), it lets the error of setTimeLimit() through as it is.
inline void watch_for_interrupt(std::size_t /*finished*/) {
  Rcpp::unwindProtect(
      [](void* /*data*/) {
        R_CheckUserInterrupt();
        return R_NilValue;
      },
      nullptr);
}

}  // namespace softcast
