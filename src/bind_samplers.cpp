#include "bind_convert.h"
#include "core/sample/folds.h"

namespace {

// One list of rows for each of `repeats` keyed streams, and each thing that draw() returns.
template <typename Draw>
Rcpp::List draw_repeatedly(int repeats, double seed, SEXP dataset, std::size_t each, Draw draw) {
  const softcast::Random root =
      softcast::Random(seed).keyed(softcast::texts_from(dataset).at(0)).keyed("splits");
  Rcpp::List drawn(static_cast<std::size_t>(repeats) * each);
  R_xlen_t next = 0;
  for (int repeat = 1; repeat <= repeats; ++repeat) {
    softcast::watch_for_interrupt(0);
    softcast::Random random = root.keyed(each).keyed(static_cast<std::size_t>(repeat));
    for (const softcast::Indices& rows : draw(random)) drawn[next++] = softcast::rows_to_r(rows);
  }
  return drawn;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List engine_folds(SEXP strata, std::size_t k, int repeats, double seed, SEXP dataset) {
  const softcast::Vector values = softcast::numbers_from(strata);
  return draw_repeatedly(repeats, seed, dataset, k, [&](softcast::Random& random) {
    return softcast::draw_folds(values, k, random);
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List engine_holdouts(SEXP strata, std::size_t count, int repeats, double seed, SEXP dataset) {
  const softcast::Vector values = softcast::numbers_from(strata);
  return draw_repeatedly(repeats, seed, dataset, 1, [&](softcast::Random& random) {
    return std::vector<softcast::Indices>{softcast::draw_holdout(values, count, random)};
  });
}

// [[Rcpp::export(rng = false)]]
Rcpp::List engine_bootstraps(std::size_t n, int repeats, double seed, SEXP dataset) {
  return draw_repeatedly(repeats, seed, dataset, 1, [n](softcast::Random& random) {
    return std::vector<softcast::Indices>{softcast::draw_bootstrap(n, random)};
  });
}
