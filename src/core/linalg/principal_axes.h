#pragma once

#include "core/data/matrix.h"
#include "core/runtime/fit.h"

namespace softcast {

struct PrincipalAxes {
  // One unit column per axis, with its largest loading positive.
  Matrix loadings;
  // Descending.
  Vector singular_values;
};

// The first `count` right singular vectors of `r`, whose rows must be independent, as those of
// Qr::r are.
PrincipalAxes principal_axes(const Matrix& r, std::size_t count);

inline std::size_t cap_components(std::size_t wanted, std::size_t rank, FitContext& context) {
  if (wanted <= rank) return wanted;
  context.note("the training rows have fewer components than were asked for");
  return rank;
}

}  // namespace softcast
