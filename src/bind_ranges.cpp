// An estimator's ranges, and its chances of staying within a budget.
#include "bind_convert.h"
#include "core/metrics/ranges.h"
#include "core/runtime/parallel.h"

// All on the log scale. `estimates` has a row for each fold's model and a column for each new
// project, and `budgets` one value for each new project, or none.
// [[Rcpp::export(rng = false)]]
Rcpp::List engine_ranges(SEXP estimates, SEXP fold, SEXP residuals, std::size_t rank,
                         SEXP budgets) {
  using namespace softcast;
  const Matrix by_fold = matrix_from(estimates);
  const HeldOut past{rows_from(fold, by_fold.rows()), numbers_from(residuals)};
  Vector chances = numbers_from(budgets);
  require_intact(past.fold.size() == past.residuals.size() && rank >= 1 &&
                 rank <= past.fold.size() && (chances.empty() || chances.size() == by_fold.cols()));
  Vector lower(by_fold.cols());
  Vector upper(by_fold.cols());
  const auto one_project = [&](std::size_t j) {
    const Limits limits = jackknife_limits(past, by_fold.column(j), rank);
    lower[j] = limits.lower;
    upper[j] = limits.upper;
    if (!chances.empty()) chances[j] = chance_within(past, by_fold.column(j), chances[j]);
  };
  parallel_for(by_fold.cols(), 0, one_project, watch_for_interrupt);
  return Rcpp::List::create(Rcpp::Named("lower") = to_r(lower), Rcpp::Named("upper") = to_r(upper),
                            Rcpp::Named("chance") = to_r(chances));
}
