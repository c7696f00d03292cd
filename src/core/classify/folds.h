#pragma once

#include "core/classify/confusion.h"
#include "core/runtime/random.h"

#include <array>

// The ways of making one figure from a cross-validation (Forman and Scholz, 2010).
namespace softcast::classify {

// Pooled; mean F; F of the mean precision and recall; the last two without undefined folds.
using FWays = std::array<double, 5>;

struct CombinedFolds {
  FWays f1;
  std::array<double, 3> mcc;  // pooled; mean; mean without undefined folds
  double f1_undefined, mcc_undefined;
};

CombinedFolds combine_folds(const std::vector<Confusion>& folds);

// A classifier whose true precision and recall are both `f1`.
struct FoldSimulation {
  std::size_t cases, positives, folds, repeats;
  bool stratified;
  double f1;
};

struct SimulatedWays {
  FWays mean, standard_error;
  double undefined_share;  // of folds
};

SimulatedWays simulate_folds(const FoldSimulation& setting, Random random);

}  // namespace softcast::classify
