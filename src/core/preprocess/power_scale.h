#pragma once

#include "core/preprocess/transform.h"

#include <cmath>

namespace softcast {

// The scales on which effort is modelled, as powers. 0 stands for the logarithm.
inline constexpr double kLogScale = 0;
inline constexpr double kRootScale = 0.5;
inline constexpr double kPlainScale = 1;

inline double to_scale(double power, double value) {
  if (power == kPlainScale) return value;
  return power == kRootScale ? std::sqrt(value) : std::log(value);
}

inline double from_scale(double power, double value) {
  if (power == kPlainScale) return value;
  return power == kRootScale ? value * value : std::exp(value);
}

// Of values that are not all equal, on the given scale.
double absolute_skewness(const double* values, std::size_t n, double power);

// Pearson's, and 0 if either side is constant.
double absolute_correlation(const double* a, const double* b, std::size_t n);

// Puts the efforts, which must be positive, on the given scale, and with them each predictor that
// it suits. A power law is followed upwards without limit. Any other extrapolation could make the
// effort explode, so a new value may leave its column's range only by a quarter of its width.
Preprocessed fit_power_scale(const Table& training, double power);

}  // namespace softcast
