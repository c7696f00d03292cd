#pragma once

#include "core/data/matrix.h"

namespace softcast {

// Jackknife+ and CV+ of Barber and others (2021). Past project i was held out of model fold[i],
// which missed it by residuals[i]. `estimates` holds each model's estimate of one new project.
struct HeldOut {
  Indices fold;
  Vector residuals;
};

struct Limits {
  double lower;
  double upper;
};

// The rank-th smallest of estimate - |residual|, and the rank-th largest of estimate + |residual|.
// `rank` is from 1 to the number of past projects.
Limits jackknife_limits(const HeldOut& past, const double* estimates, std::size_t rank);

// The share of estimate + residual that is no more than `bound`. The new project counts as half
// a case, so the chance is never 0 or 1.
double chance_within(const HeldOut& past, const double* estimates, double bound);

}  // namespace softcast
