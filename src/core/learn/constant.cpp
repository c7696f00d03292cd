// The baselines that ignore every predictor.
#include "core/learn/model.h"
#include "core/linalg/kernels.h"

namespace softcast {
namespace {

class Constant : public Model {
 public:
  explicit Constant(double value) : value_(value) {}
  explicit Constant(const Record& record) : value_(record.number("value")) {}

  [[nodiscard]] Vector predict(const Table& rows) const override {
    Vector predictions(rows.rows(), value_);
    return predictions;
  }

  [[nodiscard]] Record record() const override { return Record("constant").set("value", value_); }

 private:
  double value_;
};

ModelPtr fit_mean(const Table& training, const Record& /*spec*/, FitContext& /*context*/) {
  return constant_model(mean_of(training.y()));
}

ModelPtr fit_median(const Table& training, const Record& /*spec*/, FitContext& /*context*/) {
  return constant_model(median_of(training.y()));
}

const RegisteredLearner kMean{"mean", fit_mean};
const RegisteredLearner kMedian{"median", fit_median};
const RegisteredModel kConstant{"constant", load_model_as<Constant>};

}  // namespace

ModelPtr constant_model(double value) { return std::make_shared<const Constant>(value); }

}  // namespace softcast
