#include "core/metrics/effort_measures.h"

#include "core/linalg/kernels.h"
#include "core/runtime/exact.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace softcast {
namespace {

using Values = std::vector<double>;

// 1.5 against 1.2 must count as 25% off, though the computed ratio is a little more.
constexpr double kBoundaryTolerance = 1e-10;
constexpr double kRounding = 1e-12;

bool all_finite(const Values& values) {
  return std::all_of(values.begin(), values.end(), [](double v) { return std::isfinite(v); });
}

bool all_positive(const Values& values) {
  return std::all_of(values.begin(), values.end(), [](double v) { return v > 0; });
}

bool varies(const Values& values) {
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return *high - *low > kRounding * std::max(std::abs(*low), std::abs(*high));
}

double sum_of_products(const Values& a, const Values& b) {
  const double mean_a = refined_mean(a);
  const double mean_b = refined_mean(b);
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - mean_a) * (b[i] - mean_b);
  return sum;
}

double share_within(const Values& errors, double limit) {
  const auto hits = std::count_if(errors.begin(), errors.end(),
                                  [=](double e) { return e <= limit + kBoundaryTolerance; });
  return static_cast<double>(hits) / static_cast<double>(errors.size());
}

// The mean of |y(i) - y(j)| over all n^2 pairs. The gap above the i-th smallest value lies
// between 2 i (n - i) of them.
double guessing_error(Values actual) {
  std::sort(actual.begin(), actual.end());
  const auto n = static_cast<double>(actual.size());
  double sum = 0;
  for (std::size_t i = 1; i < actual.size(); ++i) {
    const double below = static_cast<double>(i) / n;
    sum += 2 * below * (1 - below) * (actual[i] - actual[i - 1]);
  }
  return sum;
}

template <typename Divisor>
Values relative_errors(Values errors, Divisor divisor) {
  for (std::size_t i = 0; i < errors.size(); ++i) errors[i] /= divisor(i);
  return errors;
}

void add_relative_measures(const Values& actual, const Values& predicted, const Values& errors,
                           EffortMeasures& out) {
  const bool positive_actual = all_positive(actual);
  if (positive_actual) {
    const Values mre = relative_errors(errors, [&](std::size_t i) { return actual[i]; });
    out.mmre = refined_mean(mre);
    out.mdmre = median_of(mre);
    out.pred25 = share_within(mre, 0.25);
    out.pred30 = share_within(mre, 0.30);
    if (mre.size() > 1) {
      out.sd_mre = std::sqrt(sum_of_products(mre, mre) / static_cast<double>(mre.size() - 1));
    }
  }
  if (!all_positive(predicted)) return;
  out.mmer = refined_mean(relative_errors(errors, [&](std::size_t i) { return predicted[i]; }));
  if (!positive_actual) return;
  out.mbre = refined_mean(
      relative_errors(errors, [&](std::size_t i) { return std::min(actual[i], predicted[i]); }));
  out.mibre = refined_mean(
      relative_errors(errors, [&](std::size_t i) { return std::max(actual[i], predicted[i]); }));
}

}  // namespace

double refined_mean(const Values& values) {
  if (values.empty()) return EffortMeasures::kUndefined;
  const auto n = static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += value;
  const double rough = sum / n;
  if (!std::isfinite(rough)) return rough;
  double remainder = 0;
  for (const double value : values) remainder += value - rough;
  return rough + remainder / n;
}

EffortMeasures measure_effort(const Values& actual, const Values& predicted) {
  EffortMeasures out;
  if (actual.empty() || !all_finite(actual) || !all_finite(predicted)) return out;

  Values errors(actual.size());
  double squared_error = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) {
    errors[i] = std::abs(actual[i] - predicted[i]);
    squared_error += errors[i] * errors[i];
  }
  out.mar = refined_mean(errors);
  out.mdar = median_of(errors);
  out.rmse = std::sqrt(squared_error / static_cast<double>(errors.size()));
  out.marp0 = guessing_error(actual);
  add_relative_measures(actual, predicted, errors, out);

  if (!varies(actual)) return out;
  const double total = sum_of_products(actual, actual);
  out.sa = 1 - out.mar / out.marp0;
  out.r_squared = 1 - squared_error / total;
  if (varies(predicted)) {
    const double scale = std::sqrt(total) * std::sqrt(sum_of_products(predicted, predicted));
    out.correlation = std::clamp(sum_of_products(actual, predicted) / scale, -1.0, 1.0);
  }
  return out;
}

}  // namespace softcast
