// Any learner, fitted on log effort and answering in the user's units.
#include "core/learn/model.h"

#include <cmath>
#include <utility>

namespace softcast {
namespace {

class Exponential : public Model {
 public:
  explicit Exponential(ModelPtr model) : model_(std::move(model)) {}
  explicit Exponential(const Record& record) : model_(load_model(record.part(0))) {}

  [[nodiscard]] Vector predict(const Table& rows) const override {
    Vector predictions = model_->predict(rows);
    for (double& prediction : predictions) prediction = std::exp(prediction);
    return predictions;
  }

  [[nodiscard]] Record record() const override {
    return Record("exponential").add_part(model_->record());
  }

 private:
  ModelPtr model_;
};

Table with_log_effort(const Table& training) {
  Vector y = training.y();
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (y[i] <= 0) {
      throw FitFailure("the effort in row " + std::to_string(training.ids()[i] + 1) +
                       " is not positive, so it has no logarithm");
    }
    y[i] = std::log(y[i]);
  }
  return training.with_y(std::move(y));
}

ModelPtr fit_log_effort(const Table& training, const Record& spec, FitContext& context) {
  const auto logged =
      training.shared<Table>("log effort", [&] { return with_log_effort(training); });
  return std::make_shared<const Exponential>(fit_learner(*logged, spec.part(0), context));
}

const RegisteredLearner kLogEffort{"log_effort", fit_log_effort};
const RegisteredModel kExponential{"exponential", load_model_as<Exponential>};

}  // namespace
}  // namespace softcast
