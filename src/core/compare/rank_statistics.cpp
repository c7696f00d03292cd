#include "core/compare/rank_statistics.h"

#include "core/runtime/exact.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace softcast {

RankStatistic rank_sum(const std::vector<double>& a, const std::vector<double>& b) {
  RankStatistic out;
  std::size_t i = 0;
  std::size_t j = 0;
  while (i < a.size() || j < b.size()) {
    const double value = j == b.size() || (i < a.size() && a[i] < b[j]) ? a[i] : b[j];
    const auto smaller_in_b = static_cast<double>(j);
    double in_a = 0;
    double in_b = 0;
    for (; i < a.size() && a[i] == value; ++i) ++in_a;
    for (; j < b.size() && b[j] == value; ++j) ++in_b;
    const double run = in_a + in_b;
    out.statistic += in_a * (smaller_in_b + in_b / 2);
    out.tie_term += run * run * run - run;
  }
  return out;
}

RankStatistic signed_rank(std::vector<double> differences) {
  std::sort(differences.begin(), differences.end(),
            [](double a, double b) { return std::abs(a) < std::abs(b); });
  RankStatistic out;
  for (std::size_t start = 0, end = 0; start < differences.size(); start = end) {
    double positive = 0;
    for (; end < differences.size() && std::abs(differences[end]) == std::abs(differences[start]);
         ++end) {
      positive += differences[end] > 0 ? 1 : 0;
    }
    const auto run = static_cast<double>(end - start);
    out.statistic += positive * (static_cast<double>(start) + (run + 1) / 2);
    out.tie_term += run * run * run - run;
  }
  return out;
}

}  // namespace softcast
