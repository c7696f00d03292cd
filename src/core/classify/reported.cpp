#include "core/classify/reported.h"

#include <algorithm>
#include <stdexcept>

namespace softcast::classify {

const std::vector<Measure>& reportable_measures() {
  constexpr Confusion kAll{1, 1, 1, 1};
  static const std::vector<Measure> measures{
      {"precision", precision, {1, 0, 0, 0}, {1, 1, 0, 0}},
      {"recall", recall, {1, 0, 0, 0}, {1, 0, 1, 0}},
      {"accuracy", accuracy, {1, 0, 0, 1}, kAll},
      {"specificity", specificity, {0, 0, 0, 1}, {0, 1, 0, 1}},
      {"prevalence", prevalence, {1, 0, 1, 0}, kAll},
      {"f1", f1, {2, 0, 0, 0}, {2, 1, 1, 0}},
      {"npv", npv, {0, 0, 0, 1}, {0, 0, 1, 1}},
      {"flagged", flagged, {1, 1, 0, 0}, kAll},
      {"mcc", mcc},
      {"kappa", kappa},
      {"g_mean", g_mean},
      {"balance", balance},
      {"informedness", informedness},
      {"markedness", markedness},
      {"fowlkes_mallows", fowlkes_mallows}};
  return measures;
}

const Measure& measure_named(std::string_view name) {
  for (const Measure& measure : reportable_measures()) {
    if (measure.name == name) return measure;
  }
  throw std::logic_error("unknown measure of a confusion matrix");
}

double Figure::error(const Confusion& m) const {
  // The floor keeps an exact figure from drowning the others.
  return (measure->of(m) - value) / std::max((bounds.high - bounds.low) / 2, 1e-4);
}

std::vector<Confusion> Figure::planes() const {
  const auto side = [this](double bound, double sign) {
    const Confusion& u = measure->numerator;
    const Confusion& w = measure->denominator;
    return Confusion{sign * (u.tp - bound * w.tp), sign * (u.fp - bound * w.fp),
                     sign * (u.fn - bound * w.fn), sign * (u.tn - bound * w.tn)};
  };
  std::vector<Confusion> sides;
  if (measure->is_ratio() && bounds.low > 0) sides.push_back(side(bounds.low, 1));
  if (measure->is_ratio() && bounds.high < 1) sides.push_back(side(bounds.high, -1));
  return sides;
}

}  // namespace softcast::classify
