#pragma once

#include "core/learn/model.h"

namespace softcast {

// Bayesian linear regression whose slopes have Student's t distribution, with a scale learned from
// the rows. So a few predictors, such as size, may matter greatly while the rest are pulled towards
// zero. It takes any number of columns, constant and collinear ones too, in cubic time.
ModelPtr fit_shrinkage(const Table& training);

}  // namespace softcast
