#pragma once

#include "core/data/matrix.h"

#include <cstdint>

namespace softcast::cocomo {

enum class Criterion : std::uint8_t { kMmre, kPred30, kSdMre, kCorrelation };

// Scores a model on its training rows, from its ratios of estimated to actual effort.
class Scorer {
 public:
  explicit Scorer(Vector effort);

  // NaN where the measure is undefined.
  double score(Criterion criterion, const Vector& ratios);

 private:
  double correlation(const Vector& ratios);

  // Divided by the largest, so that no square overflows.
  Vector effort_;
  Vector centred_effort_;
  double effort_squares_;
  Vector estimates_;
};

// A difference within rounding is a tie, and any score beats an undefined one.
bool better(Criterion criterion, double score, double than);

}  // namespace softcast::cocomo
