// The linear model, and ordinary least squares.
#include "core/learn/model.h"
#include "core/linalg/qr.h"

#include <utility>

namespace softcast {
namespace {

class Linear : public Model {
 public:
  Linear(double level, Vector centres, Vector slopes)
      : level_(level), centres_(std::move(centres)), slopes_(std::move(slopes)) {}

  explicit Linear(const Record& record)
      : level_(record.number("level")),
        centres_(record.vector("centres")),
        slopes_(record.vector("slopes", centres_.size())) {}

  [[nodiscard]] Vector predict(const Table& rows) const override {
    require_intact(rows.cols() == slopes_.size());
    Vector predictions(rows.rows(), level_);
    for (std::size_t j = 0; j < slopes_.size(); ++j) {
      const double* column = rows.x().column(j);
      for (std::size_t i = 0; i < predictions.size(); ++i) {
        predictions[i] += (column[i] - centres_[j]) * slopes_[j];
      }
    }
    return predictions;
  }

  [[nodiscard]] Record record() const override {
    return Record("linear").set("level", level_).set("centres", centres_).set("slopes", slopes_);
  }

 private:
  double level_;
  Vector centres_;
  Vector slopes_;
};

ModelPtr fit_lreg(const Table& training, const Record& /*spec*/, FitContext& /*context*/) {
  const auto centred = centred_qr(training);
  return linear_model(centred->y_mean, centred->x_means, centred->qr.solve());
}

const RegisteredLearner kLreg{"lreg", fit_lreg};
const RegisteredModel kLinear{"linear", load_model_as<Linear>};

}  // namespace

ModelPtr linear_model(double level, Vector centres, Vector slopes) {
  return std::make_shared<const Linear>(level, std::move(centres), std::move(slopes));
}

}  // namespace softcast
