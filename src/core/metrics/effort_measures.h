#pragma once

#include <limits>
#include <vector>

namespace softcast {

// A measure that is not defined for the predictions stays NaN.
struct EffortMeasures {
  static constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

  double mar = kUndefined;
  double mdar = kUndefined;
  double rmse = kUndefined;
  double mmre = kUndefined;
  double mdmre = kUndefined;
  double sd_mre = kUndefined;
  double pred25 = kUndefined;
  double pred30 = kUndefined;
  double mmer = kUndefined;
  double mbre = kUndefined;
  double mibre = kUndefined;
  double correlation = kUndefined;
  double r_squared = kUndefined;
  double sa = kUndefined;
  double marp0 = kUndefined;
};

// Every measure is undefined if there are no values, or if any is not finite.
EffortMeasures measure_effort(const std::vector<double>& actual,
                              const std::vector<double>& predicted);

// Unlike mean_of(), it takes any values, none too, and corrects its rounding in a second pass.
double refined_mean(const std::vector<double>& values);

}  // namespace softcast
