#' Rank methods by wins, ties and losses
#'
#' Compares every pair of methods on each data set, sampler and measure, and ranks the methods by
#' their losses. Methods that the evidence cannot tell apart share a rank. To judge particular
#' pairs, with p-values and effect sizes, use [compare_methods()].
#'
#' @section Tests:
#' The first four run within each data set, sampler and measure.
#'
#' * `"corrected"`, the default, allows for two kinds of dependence. The repeats of a project are
#'   averaged into one observation. The variance of the statistic is doubled, because each project
#'   also trains the models that predict the others. For effort it is Wilcoxon's signed-rank test
#'   of the projects' errors. For classifiers it is a t-test of the modules' influence on the
#'   measure (jackknife pseudo-values, and DeLong's placements for AUC). It errs towards a tie: for
#'   effort, ten projects or fewer can never show a difference at 0.05.
#' * `"wilcoxon"` (effort only) and `"t"` are the usual paired tests over projects. They ignore the
#'   shared training rows, and so claim too much for unstable learners.
#' * `"corrected_t"` is Nadeau and Bengio's corrected resampled t-test of the measure in each
#'   split. It needs the column `fold`, and reads `iteration` and `n_train`.
#' * `"friedman"` is Friedman's test across data sets, followed by Nemenyi's if it is significant.
#' * `"wilcoxon_datasets"` is the signed-rank test across data sets. Measures in effort units are
#'   first divided by the error of guessing.
#' * `"scott_knott"` (in `rank_methods()` only) is Scott-Knott ESD: it cuts the sorted methods into
#'   groups until Cohen's d between a group's ends, over the splits, is below 0.2. With several
#'   data sets, their group numbers are grouped again. It is no test of significance.
#'
#' A win needs a significant test, and a measure that points the same way. A method whose measure
#' is undefined, for example after a failed fit, loses to every method whose measure is defined.
#' A signed-rank test asks which method is closer on the typical project, so it can separate two
#' methods whose mean errors are equal. If only the mean matters, use `"corrected_t"`.
#'
#' @param x A prediction table: a data frame with `method`, `actual`, and `predicted` or `score`.
#'   The column `row` names the project; without it, projects are matched by their actual values.
#'   At most 2,000 methods.
#' @param measure A character vector. For effort, columns of [effort_metrics()] from `mar` to `sa`,
#'   except `correlation`; for classifiers, of `"mcc"`, `"auc"`, `"f1"`, `"accuracy"`,
#'   `"precision"`, `"recall"` and `"specificity"`. The default is `"sa"` or `"mcc"`.
#' @param test A string: see the section on tests.
#' @param alpha A number between 0 and 1: the level of the tests.
#' @param adjust A string from [stats::p.adjust.methods]: the correction for the number of pairs
#'   within each data set, sampler and measure. Nemenyi's test has its own. A ranking is a tally,
#'   so by default it has none; `compare_methods()` makes claims, and uses Holm's.
#' @param by A character vector of `"dataset"`, `"sampler"` and `"measure"`, to rank separately
#'   within these; or `NULL` for one ranking.
#' @param families Which data sets are not independent, and so share one weight or count as one
#'   block. `TRUE` knows the subsets and releases in [dataset_catalog()]; a character vector of
#'   family names, named by data set, adds your own; `FALSE` takes all as independent.
#' @param positive The label of the positive class, as in [classifier_metrics()].
#' @param resamples A whole number of bootstrap resamples for an interval of `mean_rank`, up to
#'   100,000; 0 gives none. Families of data sets are resampled if there are at least five, and
#'   otherwise the projects of each data set.
#' @param level A number between 0 and 1: the coverage of that interval.
#' @param seed A whole number, or `NULL` to draw one from R's random stream.
#' @return A tibble with one row per method, best first, after any `by` columns:
#'   * `method`, `rank`, and the counts `wins`, `ties` and `losses`.
#'   * `loss_rate` and `win_rate`: the proportions of comparisons lost and won, with each family
#'     weighted equally. `rank` goes by the first and then the second; for `"friedman"` it goes by
#'     `mean_rank`, and for `"scott_knott"` it is the group.
#'   * `mean_rank`: the method's rank by the measure alone, averaged over families; with
#'     `resamples`, also its limits `rank_low` and `rank_high`.
#'   * One column for each measure: its mean over families.
#'   * For `"friedman"`: `n_blocks`, Friedman's `chi_square`, Iman and Davenport's `f_statistic`,
#'     `friedman_p` (corrected for ties, as by [stats::friedman.test()]) and `critical_difference`.
#'   * `test`, and `reason`, which tells of undefined measures.
#'
#'   [autoplot()][autoplot.softcast_ranking] draws it.
#' @family rankings
#' @examples
#' set.seed(1)
#' x <- expand.grid(row = 1:40, method = c("good", "fair", "poor"), dataset = letters[1:6])
#' x$actual <- 10 * x$row
#' x$predicted <- x$actual * rlnorm(nrow(x), sdlog = c(0.1, 0.3, 0.9)[x$method])
#' rank_methods(x)
#' rank_methods(x, measure = c("mar", "pred25"), by = "measure")
#' autoplot(rank_methods(x, test = "friedman"))
#' @export
rank_methods <- function(x, measure = NULL, test = "corrected", alpha = 0.05, adjust = "none",
                         by = NULL, families = TRUE, positive = NULL, resamples = 0, level = 0.95,
                         seed = NULL) {
  settings <- list(
    test = check_choice(test, c(tests_within_datasets, tests_across_datasets, "scott_knott")),
    alpha = check_probability(alpha), adjust = check_choice(adjust, stats::p.adjust.methods),
    resamples = check_count(resamples, 0, 1e5), level = check_probability(level),
    call = rlang::current_env()
  )
  if (length(by) > 0) check_choice(by, c("dataset", "sampler", "measure"), several = TRUE)
  if (resamples > 0 || !is.null(seed)) settings$seed <- resolve_seed(seed)
  comparison <- read_comparison(x, measure, positive, families)
  rankings <- for_each_part(comparison, by, function(blocks, family) {
    rank_blocks(blocks, family, comparison$methods, settings)
  })
  new_result(rankings[c(setdiff(names(rankings), c("test", "reason")), "test", "reason")],
             "ranking")
}

# Calls `f` on the blocks of each group of `by`, and stacks its tables behind the groups' keys.
for_each_part <- function(comparison, by, f) {
  parts <- group_rows(comparison$keys, by)
  tables <- lapply(seq_len(nrow(parts$keys)), function(i) {
    chosen <- parts$id == i
    vctrs::vec_cbind(parts$keys[i, ], f(comparison$blocks[chosen], comparison$family[chosen]))
  })
  vctrs::vec_rbind(!!!tables)
}

rank_blocks <- function(blocks, family, methods, settings) {
  ranks <- block_matrix(blocks, function(block) rank_losses(block$loss))
  combine <- if (settings$test == "friedman") family_ranks else family_means
  mean_rank <- unname(colMeans(combine(ranks, family)))
  tally <- tally_outcomes(blocks, family, length(methods), settings)
  undefined <- colSums(block_matrix(blocks, function(block) is.na(block$loss)))
  ranking <- tibble::tibble(
    method = methods, !!!tally$columns, mean_rank = mean_rank,
    !!!bootstrap_ranks(blocks, family, combine(ranks, family), settings),
    !!!mean_measures(blocks, family), !!!tally$details, test = settings$test,
    reason = reason_where(undefined > 0, sprintf(
      "ranked last where its measure is undefined (%d of %d)", undefined, length(blocks)
    ))
  )
  ranking[order(ranking$rank, rank_losses(mean_rank)), ]
}

tally_outcomes <- function(blocks, family, methods, settings) {
  pairs <- all_pairs(methods)
  if (settings$test == "scott_knott") {
    group <- scott_knott_groups(blocks, family, settings$call)
    outcomes <- list(sign(group[pairs$b] - group[pairs$a]))
    return(list(columns = count_outcomes(outcomes, "all", pairs, methods, rank = group)))
  }
  if (settings$test %in% tests_across_datasets) {
    result <- judge_pairs(blocks, family, pairs, settings)
    rank <- if (settings$test == "friedman") rank_losses(result$loss, "min")
    return(list(columns = count_outcomes(list(result$outcome), "all", pairs, methods, rank),
                details = result$details))
  }
  outcomes <- lapply(blocks, function(block) {
    as.integer(judge_pairs(list(block), NULL, pairs, settings)$outcome)
  })
  list(columns = count_outcomes(outcomes, family, pairs, methods))
}

# A test's result with `p_adjusted` and `outcome`. A test within data sets takes a single block.
judge_pairs <- function(blocks, family, pairs, settings) {
  result <- if (settings$test %in% tests_across_datasets) {
    test_across(blocks, family, pairs, settings$test, settings$alpha, settings$call)
  } else {
    c(test_block(blocks[[1]], pairs, settings$test, settings$call), blocks[[1]]["loss"])
  }
  adjust <- if (settings$test == "friedman") "none" else settings$adjust
  result$p_adjusted <- stats::p.adjust(result$p_value, adjust)
  result$outcome <- pair_outcomes(result, result$p_adjusted, result$loss, pairs, settings$alpha)
  result
}

count_outcomes <- function(outcomes, family, pairs, methods, rank = NULL) {
  count <- function(side) {
    block_matrix(outcomes, function(outcome) {
      tabulate(c(pairs$a[outcome == side], pairs$b[outcome == -side]), methods)
    })
  }
  rate <- function(counts) colMeans(family_means(counts, family)) / max(methods - 1, 1)
  wins <- count(1)
  losses <- count(-1)
  standing <- data.frame(loss = rank_losses(rate(losses)), win = rank_losses(-rate(wins)))
  list(rank = as.integer(rank %||% vctrs::vec_rank(standing, ties = "min")),
       wins = as.integer(colSums(wins)), ties = as.integer(colSums(methods - 1 - wins - losses)),
       losses = as.integer(colSums(losses)), loss_rate = rate(losses), win_rate = rate(wins))
}

mean_measures <- function(blocks, family) {
  measure <- vapply(blocks, `[[`, "", "measure")
  lapply(rlang::set_names(unique(measure)), function(name) {
    values <- block_matrix(blocks[measure == name], function(block) block$value)
    colMeans(family_means(values, family[measure == name]))
  })
}
