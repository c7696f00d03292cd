#include "core/classify/confusion.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace softcast::classify {

double accuracy(const Confusion& m) { return (m.tp + m.tn) / m.total(); }
double precision(const Confusion& m) { return m.tp / (m.tp + m.fp); }
double recall(const Confusion& m) { return m.tp / (m.tp + m.fn); }
double specificity(const Confusion& m) { return m.tn / (m.tn + m.fp); }
double false_alarm(const Confusion& m) { return m.fp / (m.tn + m.fp); }
double npv(const Confusion& m) { return m.tn / (m.tn + m.fn); }
double prevalence(const Confusion& m) { return (m.tp + m.fn) / m.total(); }
double flagged(const Confusion& m) { return (m.tp + m.fp) / m.total(); }
double f1(const Confusion& m) { return f_beta(m, 1); }
double g_mean(const Confusion& m) { return std::sqrt(recall(m) * specificity(m)); }
double fowlkes_mallows(const Confusion& m) { return std::sqrt(precision(m) * recall(m)); }
double informedness(const Confusion& m) { return recall(m) + specificity(m) - 1; }
double markedness(const Confusion& m) { return precision(m) + npv(m) - 1; }

double f_beta(const Confusion& m, double beta) {
  const double hits = (1 + beta * beta) * m.tp;
  return hits / (hits + beta * beta * m.fn + m.fp);
}

double balance(const Confusion& m) {
  const double alarms = false_alarm(m);
  const double misses = 1 - recall(m);
  return 1 - std::sqrt((alarms * alarms + misses * misses) / 2);
}

double kappa(const Confusion& m) {
  return 2 * (m.tp * m.tn - m.fp * m.fn) /
         ((m.tp + m.fp) * (m.fp + m.tn) + (m.tp + m.fn) * (m.fn + m.tn));
}

double mcc(const Confusion& m) {
  const int empty = m.empty_margins();
  if (empty > 0) return empty == 1 ? 0 : kUndefined;
  const double spread = ((m.tp + m.fp) * (m.tn + m.fn)) * ((m.tp + m.fn) * (m.tn + m.fp));
  return std::clamp((m.tp * m.tn - m.fp * m.fn) / std::sqrt(spread), -1.0, 1.0);
}

Confusion mcc_gradient(const Confusion& m) {
  const double d = prevalence(m);
  const double q = flagged(m);
  const double scale = m.total() * std::sqrt(d * (1 - d) * q * (1 - q));
  const double half = mcc(m) / 2;
  return {m.tn / scale - half * (1 / d + 1 / q), -m.fn / scale - half * (1 / (1 - d) + 1 / q),
          -m.fp / scale - half * (1 / d + 1 / (1 - q)),
          m.tp / scale - half * (1 / (1 - d) + 1 / (1 - q))};
}

std::vector<Tally> tally(const std::uint8_t* actual, const std::uint8_t* predicted,
                         const Parts& parts) {
  std::vector<std::array<std::size_t, 9>> cells(parts.count);
  for (std::size_t row = 0; row < parts.rows; ++row) {
    ++cells[parts.of(row)][3U * actual[row] + predicted[row]];
  }
  std::vector<Tally> tallies(parts.count);
  for (std::size_t part = 0; part < parts.count; ++part) {
    const auto count = [&](Label truth, Label guess) {
      return static_cast<double>(cells[part][3U * truth + guess]);
    };
    tallies[part].counts = {count(kPositive, kPositive), count(kNegative, kPositive),
                            count(kPositive, kNegative), count(kNegative, kNegative)};
    tallies[part].missing = count(kUnknown, kNegative) + count(kUnknown, kPositive) +
                            count(kUnknown, kUnknown) + count(kNegative, kUnknown) +
                            count(kPositive, kUnknown);
  }
  return tallies;
}

}  // namespace softcast::classify
