#include "core/experiment/predict.h"

#include "core/runtime/parallel.h"

#include <cmath>
#include <limits>

namespace softcast {
namespace {

void predict_into(Predictions& out, std::size_t first, const Model& model, const Table& rows) {
  try {
    const Vector values = model.predict(rows);
    require_intact(values.size() == rows.rows());
    for (std::size_t i = 0; i < values.size(); ++i) {
      out.values[first + i] = values[i];
      if (!std::isfinite(values[i])) out.fail(first + i, "the prediction is not a finite number");
    }
  } catch (const FitFailure& failure) {
    if (rows.rows() == 1) {
      out.fail(first, failure.what());
      return;
    }
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      stop_if_requested();
      predict_into(out, first + i, model, rows.test_rows({i}));
    }
  }
}

}  // namespace

void Predictions::fail(std::size_t row, const std::string& reason) {
  values[row] = std::numeric_limits<double>::quiet_NaN();
  reasons.resize(values.size());
  reasons[row] = reason;
}

Predictions failed_predictions(std::size_t rows, const std::string& reason) {
  return {Vector(rows, std::numeric_limits<double>::quiet_NaN()),
          std::vector<std::string>(rows, reason)};
}

PreparedRows::PreparedRows(const Transform& transform, const Table& rows)
    : refusals_{Vector(rows.rows()), {}} {
  try {
    batches_.push_back(transform.apply(rows));
    first_rows_.push_back(0);
  } catch (const FitFailure&) {
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      stop_if_requested();
      try {
        batches_.push_back(transform.apply(rows.test_rows({i})));
        first_rows_.push_back(i);
      } catch (const FitFailure& failure) {
        refusals_.fail(i, failure.what());
      }
    }
  }
}

Predictions PreparedRows::predict(const Model& model) const {
  Predictions predictions = refusals_;
  for (std::size_t k = 0; k < batches_.size(); ++k) {
    predict_into(predictions, first_rows_[k], model, batches_[k]);
  }
  return predictions;
}

}  // namespace softcast
