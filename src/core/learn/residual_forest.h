#pragma once

#include "core/learn/model.h"

namespace softcast {

struct ResidualForest {
  ModelPtr model;
  // Each training row's prediction by the trees that did not see it.
  Vector out_of_bag;
};

// A small random forest for what a trend leaves unexplained. An estimator stores dozens of them,
// so its trees lie end to end in one record.
ResidualForest fit_residual_forest(const Table& residuals, const Random& random,
                                   std::size_t threads);

}  // namespace softcast
