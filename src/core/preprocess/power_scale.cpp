#include "core/preprocess/power_scale.h"

#include "core/linalg/kernels.h"
#include "core/runtime/parallel.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace softcast {
namespace {

// Centred, and scaled so that no square overflows.
Vector deviations(const double* values, std::size_t n) {
  const Range range = range_of(values, n);
  Vector result(n);
  if (range.constant()) return result;
  rescale(result.data(), values, mean_of(values, n), 1 / (range.high - range.low), n);
  return result;
}

Vector on_scale(const double* values, std::size_t n, double power, double shift = 0) {
  Vector result(n);
  for (std::size_t i = 0; i < n; ++i) result[i] = to_scale(power, values[i] + shift);
  return result;
}

// What is added to a column with zeros before its logarithm is taken: the lower quartile of the
// other values, so that the column's unit does not matter.
double shift_for_zeros(const double* values, std::size_t n) {
  Vector positive(values, values + n);
  positive.erase(std::remove(positive.begin(), positive.end(), 0.0), positive.end());
  std::sort(positive.begin(), positive.end());
  return positive[positive.size() / 4];
}

class PowerScale : public Transform {
 public:
  // `y` is already on the scale.
  PowerScale(const Table& training, const Vector& y, double power) {
    for (std::size_t j = 0; j < training.cols(); ++j) {
      stop_if_requested();
      add_column(training.x().column(j), y, training.columns()[j].indicator ? kPlainScale : power);
    }
  }

  explicit PowerScale(const Record& record)
      : powers_(record.vector("powers")),
        shifts_(record.vector("shifts", powers_.size())),
        lows_(record.vector("lows", powers_.size())),
        highs_(record.vector("highs", powers_.size())) {}

  [[nodiscard]] Table apply(const Table& rows) const override {
    require_intact(rows.cols() == powers_.size());
    Matrix x = rows.x();
    for (std::size_t j = 0; j < x.cols(); ++j) {
      for (std::size_t i = 0; i < x.rows(); ++i) {
        double value = x(i, j) + shifts_[j];
        if (powers_[j] != kPlainScale) value = std::max(value, 0.0);
        x(i, j) = std::max(lows_[j], std::min(to_scale(powers_[j], value), highs_[j]));
      }
    }
    return rows.with_x(std::move(x));
  }

  [[nodiscard]] Record record() const override {
    return Record("power_scale")
        .set("powers", powers_)
        .set("shifts", shifts_)
        .set("lows", lows_)
        .set("highs", highs_);
  }

 private:
  // A column stays as it is if it has negative values, or if it is then both less skewed and
  // closer to a straight line with the effort.
  void add_column(const double* values, const Vector& y, double power) {
    const std::size_t n = y.size();
    Range range = range_of(values, n);
    double shift = 0;
    if (range.low < 0 || range.constant()) power = kPlainScale;
    if (power != kPlainScale) {
      if (power == kLogScale && range.low == 0) shift = shift_for_zeros(values, n);
      const Vector scaled = on_scale(values, n, power, shift);
      if (absolute_skewness(values, n, kPlainScale) <
              absolute_skewness(scaled.data(), n, kPlainScale) &&
          absolute_correlation(values, y.data(), n) >
              absolute_correlation(scaled.data(), y.data(), n)) {
        power = kPlainScale;
        shift = 0;
      } else {
        range = range_of(scaled.data(), n);
      }
    }
    powers_.push_back(power);
    shifts_.push_back(shift);
    const double margin = (range.high - range.low) / 4;
    lows_.push_back(range.low - margin);
    highs_.push_back(power == kPlainScale ? range.high + margin
                                          : std::numeric_limits<double>::max());
  }

  Vector powers_;
  Vector shifts_;
  Vector lows_;
  Vector highs_;
};

const RegisteredTransform kPowerScale{"power_scale", load_transform_as<PowerScale>};

}  // namespace

double absolute_skewness(const double* values, std::size_t n, double power) {
  const Vector centred = deviations(on_scale(values, n, power).data(), n);
  double cubes = 0;
  for (const double value : centred) cubes += value * value * value;
  const auto count = static_cast<double>(n);
  return std::abs(cubes / count) / std::pow(dot(centred.data(), centred.data(), n) / count, 1.5);
}

double absolute_correlation(const double* a, const double* b, std::size_t n) {
  const Vector first = deviations(a, n);
  const Vector second = deviations(b, n);
  const double squares = dot(first.data(), first.data(), n) * dot(second.data(), second.data(), n);
  return squares > 0 ? std::abs(dot(first.data(), second.data(), n)) / std::sqrt(squares) : 0;
}

Preprocessed fit_power_scale(const Table& training, double power) {
  Vector y = on_scale(training.y().data(), training.rows(), power);
  const auto transform = std::make_shared<const PowerScale>(training, y, power);
  return {transform, transform->apply(training).with_y(std::move(y))};
}

}  // namespace softcast
