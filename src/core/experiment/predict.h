#pragma once

#include "core/learn/model.h"
#include "core/preprocess/transform.h"

#include <string>
#include <vector>

namespace softcast {

// A NaN value has a reason. Without failures there are no reasons at all.
struct Predictions {
  Vector values;
  std::vector<std::string> reasons;

  void fail(std::size_t row, const std::string& reason);
};

Predictions failed_predictions(std::size_t rows, const std::string& reason);

// Rows made ready for the models that follow one transform. A row that the transform or a model
// refuses fails alone.
class PreparedRows {
 public:
  PreparedRows(const Transform& transform, const Table& rows);

  [[nodiscard]] Predictions predict(const Model& model) const;

 private:
  // All rows in one table or, if one was refused, each accepted row in its own.
  std::vector<Table> batches_;
  Indices first_rows_;
  Predictions refusals_;
};

}  // namespace softcast
