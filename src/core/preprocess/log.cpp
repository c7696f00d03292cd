#include "core/preprocess/transform.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>

namespace softcast {
namespace {

class Log : public Transform {
 public:
  Log(const Table& training, bool zero_is_zero)
      : zero_stand_ins_(training.cols(), 1), floors_(training.cols()) {
    if (zero_is_zero) return;
    for (std::size_t j = 0; j < training.cols(); ++j) {
      double smallest = std::numeric_limits<double>::max();
      bool has_zero = false;
      for (std::size_t i = 0; i < training.rows(); ++i) {
        const double value = training.x()(i, j);
        has_zero |= value == 0;
        if (value > 0) smallest = std::min(smallest, value);
      }
      zero_stand_ins_[j] = smallest / 2;
      // A new value must not come out below the training zeros.
      floors_[j] = has_zero ? zero_stand_ins_[j] : 0;
    }
  }

  explicit Log(const Record& record)
      : zero_stand_ins_(record.vector("zero_stand_ins")),
        floors_(record.vector("floors", zero_stand_ins_.size())) {}

  [[nodiscard]] Table apply(const Table& rows) const override {
    require_intact(rows.cols() == floors_.size());
    Matrix x = rows.x();
    for (std::size_t j = 0; j < x.cols(); ++j) {
      if (rows.columns()[j].indicator) continue;
      for (std::size_t i = 0; i < x.rows(); ++i) {
        double& value = x(i, j);
        if (value < 0) {
          throw FitFailure("'" + rows.columns()[j].name + "' is negative in row " +
                           std::to_string(rows.ids()[i] + 1) + ", so it has no logarithm");
        }
        value = std::log(value == 0 ? zero_stand_ins_[j] : std::max(value, floors_[j]));
      }
    }
    return rows.with_x(std::move(x));
  }

  [[nodiscard]] Record record() const override {
    return Record("log").set("zero_stand_ins", zero_stand_ins_).set("floors", floors_);
  }

 private:
  Vector zero_stand_ins_;
  Vector floors_;
};

Preprocessed fit_log(const Table& training, const Record& spec, FitContext& /*context*/) {
  return preprocess_with(std::make_shared<const Log>(training, spec.text("zero") == "zero"),
                         training);
}

const RegisteredPreprocessor kLog{"log", fit_log};
const RegisteredTransform kLogTransform{"log", load_transform_as<Log>};

}  // namespace
}  // namespace softcast
