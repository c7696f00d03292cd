#include "core/metrics/ranges.h"

#include <algorithm>
#include <cmath>

namespace softcast {

Limits jackknife_limits(const HeldOut& past, const double* estimates, std::size_t rank) {
  Vector values(past.fold.size());
  const auto limit = [&](double side) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = -side * estimates[past.fold[i]] - std::abs(past.residuals[i]);
    }
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    std::nth_element(values.begin(), nth, values.end());
    return -side * *nth;
  };
  return {limit(-1), limit(1)};
}

double chance_within(const HeldOut& past, const double* estimates, double bound) {
  double within = 0.5;
  for (std::size_t i = 0; i < past.fold.size(); ++i) {
    if (estimates[past.fold[i]] + past.residuals[i] <= bound) ++within;
  }
  return within / static_cast<double>(past.fold.size() + 1);
}

}  // namespace softcast
