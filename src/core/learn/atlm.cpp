// The automatically transformed linear model of Whigham, Owen and MacDonell.
#include "core/learn/model.h"
#include "core/linalg/kernels.h"
#include "core/linalg/qr.h"
#include "core/preprocess/power_scale.h"
#include "core/runtime/parallel.h"

#include <utility>

namespace softcast {
namespace {

// A column of two values is equally skewed under every transform, up to rounding.
constexpr double kClearlyLess = 1e-9;

bool is_defined(double power, double value) {
  return power == kPlainScale || value > 0 || (power == kRootScale && value == 0);
}

double least_skewed(const double* values, std::size_t n) {
  const Range range = range_of(values, n);
  if (range.constant()) return kPlainScale;
  double best = kPlainScale;
  double least = absolute_skewness(values, n, kPlainScale);
  for (const double power : {kRootScale, kLogScale}) {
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
      x(i, j) = to_scale(powers[j], is_defined(powers[j], x(i, j)) ? x(i, j) : lows[j]);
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
    for (double& value : y) value = to_scale(effort_power_, value);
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
    for (double& prediction : predictions) prediction = from_scale(effort_power_, prediction);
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
