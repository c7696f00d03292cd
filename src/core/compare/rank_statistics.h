#pragma once

#include <vector>

namespace softcast {

// A Wilcoxon statistic, with the sum of t^3 - t over runs of t tied values that its variance needs.
struct RankStatistic {
  double statistic = 0;
  double tie_term = 0;
};

// Mann and Whitney's U: the pairs in which `a` has the larger value, a tie counting half.
// Both samples are sorted and hold no NaN.
RankStatistic rank_sum(const std::vector<double>& a, const std::vector<double>& b);

// The sum of the ranks, by size, of the positive differences. None is zero or NaN.
RankStatistic signed_rank(std::vector<double> differences);

}  // namespace softcast
