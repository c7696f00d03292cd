// The automatically transformed linear model of Whigham, Owen and MacDonell.
#include "core/learn/model.h"
#include "core/linalg/kernels.h"
#include "core/linalg/qr.h"
#include "core/runtime/parallel.h"

#include <cmath>
#include <utility>

namespace softcast {
namespace {

// Stored as the power of the transform, with 0 for the logarithm.
constexpr double kNone = 1;
constexpr double kRoot = 0.5;
constexpr double kLog = 0;
// A column of two values is equally skewed under every transform, up to rounding.
constexpr double kClearlyLess = 1e-9;

bool is_defined(double power, double value) {
  return power == kNone || value > 0 || (power == kRoot && value == 0);
}

double transform(double power, double value) {
  if (power == kNone) return value;
  return power == kRoot ? std::sqrt(value) : std::log(value);
}

double transform_back(double power, double value) {
  if (power == kNone) return value;
  return power == kRoot ? value * value : std::exp(value);
}

double absolute_skewness(const double* values, std::size_t n, double power) {
  Vector transformed(n);
  for (std::size_t i = 0; i < n; ++i) transformed[i] = transform(power, values[i]);
  const Range range = range_of(transformed.data(), n);
  rescale(transformed.data(), transformed.data(), mean_of(transformed),
          1 / (range.high - range.low), n);
  double cubes = 0;
  for (const double value : transformed) cubes += value * value * value;
  const auto count = static_cast<double>(n);
  return std::abs(cubes / count) /
         std::pow(dot(transformed.data(), transformed.data(), n) / count, 1.5);
}

double least_skewed(const double* values, std::size_t n) {
  const Range range = range_of(values, n);
  if (range.constant()) return kNone;
  double best = kNone;
  double least = absolute_skewness(values, n, kNone);
  for (const double power : {kRoot, kLog}) {
    if (!is_defined(power, range.low)) continue;
    const double skewness = absolute_skewness(values, n, power);
    if (skewness < least - kClearlyLess) {
      best = power;
      least = skewness;
    }
  }
  return best;
}

// A new value that its column's transform cannot take counts as the lowest one in training.
Table transform_columns(const Table& rows, const Vector& powers, const Vector& lows) {
  require_intact(rows.cols() == powers.size());
  Matrix x = rows.x();
  for (std::size_t j = 0; j < x.cols(); ++j) {
    for (std::size_t i = 0; i < x.rows(); ++i) {
      x(i, j) = transform(powers[j], is_defined(powers[j], x(i, j)) ? x(i, j) : lows[j]);
    }
  }
  return rows.with_x(std::move(x));
}

class Atlm : public Model {
 public:
  explicit Atlm(const Table& training)
      : effort_power_(least_skewed(training.y().data(), training.rows())) {
    for (std::size_t j = 0; j < training.cols(); ++j) {
      stop_if_requested();
      powers_.push_back(least_skewed(training.x().column(j), training.rows()));
      lows_.push_back(range_of(training.x().column(j), training.rows()).low);
    }
    Vector y = training.y();
    for (double& value : y) value = transform(effort_power_, value);
    const auto fit = centred_qr(transform_columns(training, powers_, lows_).with_y(std::move(y)));
    linear_ = linear_model(fit->y_mean, fit->x_means, fit->qr.solve());
  }

  explicit Atlm(const Record& record)
      : effort_power_(record.number("effort_power")),
        powers_(record.vector("powers")),
        lows_(record.vector("lows", powers_.size())),
        linear_(load_model(record.part(0))) {}

  [[nodiscard]] Vector predict(const Table& rows) const override {
    Vector predictions = linear_->predict(transform_columns(rows, powers_, lows_));
    for (double& prediction : predictions) prediction = transform_back(effort_power_, prediction);
    return predictions;
  }

  [[nodiscard]] Record record() const override {
    return Record("atlm")
        .set("effort_power", effort_power_)
        .set("powers", powers_)
        .set("lows", lows_)
        .add_part(linear_->record());
  }

 private:
  double effort_power_;
  Vector powers_;
  Vector lows_;
  ModelPtr linear_;
};

ModelPtr fit_atlm(const Table& training, const Record& /*spec*/, FitContext& /*context*/) {
  return std::make_shared<const Atlm>(training);
}

const RegisteredLearner kAtlm{"atlm", fit_atlm};
const RegisteredModel kAtlmModel{"atlm", load_model_as<Atlm>};

}  // namespace
}  // namespace softcast
