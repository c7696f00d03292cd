#pragma once

#include "core/cocomo/calibration.h"
#include "core/cocomo/scorer.h"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace softcast::cocomo {

enum class Direction : std::uint8_t { kBackward, kForward, kExhaustive };
enum class Order : std::uint8_t {
  kNative,
  kCorrelationHigh,
  kCorrelationLow,
  kDeviationHigh,
  kDeviationLow,
  kEntropyHigh,
  kEntropyLow
};

struct Step {
  Subset subset;
  // How many subsets had been scored, this one included.
  std::uint32_t number;
  double score;
  bool accepted;
};

// One search without a horizon. A greedy one lists every subset that it scored, from its start;
// the exhaustive one lists each that was the best so far.
struct Pass {
  Direction direction;
  std::vector<Step> steps;
  std::uint32_t scored;
};

// A horizon only cuts a pass short, so all horizons share one pass.
struct Outcome {
  std::shared_ptr<const Pass> pass;
  std::size_t length = 0;
  std::size_t best = 0;

  [[nodiscard]] const Step& choice() const { return pass->steps[best]; }
};

// Stops at the (horizon + 1)th rejection in a row.
Outcome within_horizon(std::shared_ptr<const Pass> pass, double horizon);

// The searches of one training set. Each is made when first asked for, and kept for the other
// variants. Like Table::shared(), it is not thread-safe.
class Searches {
 public:
  Searches(const Projects& projects, const Table& training);

  [[nodiscard]] const Calibration& calibration() const { return calibration_; }
  // `projects` must be those that it was made from.
  std::shared_ptr<const Pass> pass(const Projects& projects, Direction direction,
                                   Criterion criterion, Order order) const;

 private:
  static constexpr std::size_t kCriteria = 4;
  static constexpr std::size_t kOrders = 7;

  const Indices& ordered(const Projects& projects, Order order) const;
  double merit(const Projects& projects, Order order, std::size_t driver) const;
  Pass greedy(Direction direction, Criterion criterion, const Indices& drivers) const;
  Pass exhaustive(Criterion criterion, const Indices& drivers) const;

  Calibration calibration_;
  Subset rated_;
  mutable Scorer scorer_;
  mutable std::array<Indices, kOrders> orders_;
  mutable std::array<std::shared_ptr<const Pass>, 3 * kCriteria * kOrders> passes_;
};

}  // namespace softcast::cocomo
