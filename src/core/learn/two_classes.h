#pragma once

#include "core/data/table.h"
#include "core/runtime/fit.h"

#include <array>
#include <cmath>

namespace softcast {

// The clean rows, then the defective ones.
inline std::array<Indices, 2> rows_by_class(const Table& training) {
  std::array<Indices, 2> rows;
  for (std::size_t i = 0; i < training.rows(); ++i) rows[training.y()[i] > 0 ? 1 : 0].push_back(i);
  return rows;
}

// If so, says so in a note.
inline bool lacks_a_class(const std::array<Indices, 2>& rows, FitContext& context) {
  const bool lacking = rows[0].empty() || rows[1].empty();
  if (lacking) context.note("the training rows hold one class");
  return lacking;
}

inline double probability_of(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace softcast
