#include "core/classify/folds.h"

#include "core/runtime/parallel.h"

#include <cmath>

namespace softcast::classify {
namespace {

double or_zero(double value) { return std::isnan(value) ? 0 : value; }

double harmonic_mean(double a, double b) { return a + b == 0 ? 0 : 2 * a * b / (a + b); }

// Skips from one success to the next, so the cost is that of the successes alone.
double binomial(double trials, double chance, Random& random) {
  if (chance <= 0) return 0;
  if (chance >= 1) return trials;
  const double log_failure = std::log1p(-chance);
  for (double successes = 0;; ++successes) {
    trials -= std::floor(std::log(1 - random.uniform()) / log_failure) + 1;
    if (trials < 0) return successes;
  }
}

// `seats` holds each case's fold; the positives take the first ones.
void deal_classes(const FoldSimulation& setting, std::vector<std::size_t>& seats, Random& random,
                  std::vector<Confusion>& folds) {
  for (std::size_t fold = 0; fold < setting.folds; ++fold) {
    const std::size_t size = (setting.cases + setting.folds - 1 - fold) / setting.folds;
    folds[fold] = {0, 0, 0, static_cast<double>(size)};
  }
  for (std::size_t i = 0; i < setting.positives; ++i) {
    if (!setting.stratified) std::swap(seats[i], seats[i + random.below(setting.cases - i)]);
    ++folds[seats[i]].tp;
    --folds[seats[i]].tn;
  }
}

}  // namespace

CombinedFolds combine_folds(const std::vector<Confusion>& folds) {
  Confusion pooled;
  double f_sum = 0, precision_sum = 0, recall_sum = 0, mcc_sum = 0;
  double with_f = 0, with_mcc = 0;
  // An undefined fold has no true positive, so it adds nothing to the sums in either convention.
  for (const Confusion& fold : folds) {
    pooled = {pooled.tp + fold.tp, pooled.fp + fold.fp, pooled.fn + fold.fn, pooled.tn + fold.tn};
    f_sum += or_zero(f1(fold));
    precision_sum += or_zero(precision(fold));
    recall_sum += or_zero(recall(fold));
    mcc_sum += or_zero(mcc(fold));
    if (fold.tp + fold.fp > 0 && fold.tp + fold.fn > 0) ++with_f;
    if (fold.empty_margins() == 0) ++with_mcc;
  }
  const auto all = static_cast<double>(folds.size());
  const double f_of_sums = harmonic_mean(precision_sum, recall_sum);
  return {{f1(pooled), f_sum / all, f_of_sums / all, f_sum / with_f, f_of_sums / with_f},
          {mcc(pooled), mcc_sum / all, mcc_sum / with_mcc},
          all - with_f,
          all - with_mcc};
}

SimulatedWays simulate_folds(const FoldSimulation& setting, Random random) {
  const double miss = 1 - setting.f1;
  const double alarm = miss * static_cast<double>(setting.positives) /
                       static_cast<double>(setting.cases - setting.positives);
  std::vector<std::size_t> seats(setting.cases);
  for (std::size_t i = 0; i < seats.size(); ++i) seats[i] = i % setting.folds;
  std::vector<Confusion> folds(setting.folds);
  FWays count{}, sum{}, squares{};
  double undefined = 0;
  for (std::size_t repeat = 0; repeat < setting.repeats; ++repeat) {
    stop_if_requested();
    deal_classes(setting, seats, random, folds);
    for (Confusion& fold : folds) {
      const double misses = binomial(fold.tp, miss, random);
      const double alarms = binomial(fold.tn, alarm, random);
      fold = {fold.tp - misses, alarms, misses, fold.tn - alarms};
    }
    const CombinedFolds combined = combine_folds(folds);
    undefined += combined.f1_undefined;
    for (std::size_t way = 0; way < sum.size(); ++way) {
      const double error = combined.f1[way] - setting.f1;
      if (std::isnan(error)) continue;
      ++count[way];
      sum[way] += error;
      squares[way] += error * error;
    }
  }
  SimulatedWays result{};
  result.undefined_share =
      undefined / static_cast<double>(setting.repeats) / static_cast<double>(setting.folds);
  for (std::size_t way = 0; way < sum.size(); ++way) {
    const double bias = sum[way] / count[way];
    result.mean[way] = setting.f1 + bias;
    result.standard_error[way] =
        std::sqrt((squares[way] / count[way] - bias * bias) / (count[way] - 1));
  }
  return result;
}

}  // namespace softcast::classify
