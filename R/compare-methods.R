#' Is one method better than another?
#'
#' Tests pairs of methods, corrects for the number of pairs, and gives the size of each difference.
#'
#' @inheritSection rank_methods Tests
#' @inheritParams rank_methods
#' @param method A string: the method to compare with each of the others; or `NULL` for all pairs.
#' @return A tibble with one row for each pair, measure and sampler, and for each data set unless
#'   the test runs across them:
#'   * `method_a` and `method_b`, with their measures `value_a` and `value_b`.
#'   * `outcome`: `"win"`, `"tie"` or `"loss"`, for `method_a`. A tie is no proof of equality.
#'   * `p_value`, and `p_adjusted`, on which the outcome rests.
#'   * `cliffs_delta`, from -1 to 1 and positive where `method_a` is better, with its `magnitude`:
#'     negligible below 0.147, small below 0.33, medium below 0.474, else large. It is taken over
#'     the test's observations, but for classifiers within a data set over the splits.
#'   * `n`, the number of observations tested; `test`; and `reason`, which explains an `NA`.
#'
#'   [autoplot()][autoplot.softcast_ranking] draws it.
#' @family rankings
#' @examples
#' set.seed(1)
#' x <- expand.grid(row = 1:50, method = c("mine", "rival", "old"))
#' x$actual <- 10 * x$row
#' x$predicted <- x$actual * rlnorm(nrow(x), sdlog = c(0.2, 0.25, 0.9)[x$method])
#' compare_methods(x, "mine")
#' @export
compare_methods <- function(x, method = NULL, measure = NULL, test = "corrected", alpha = 0.05,
                            adjust = "holm", families = TRUE, positive = NULL) {
  settings <- list(
    test = check_choice(test, c(tests_within_datasets, tests_across_datasets)),
    alpha = check_probability(alpha), adjust = check_choice(adjust, stats::p.adjust.methods),
    call = rlang::current_env()
  )
  comparison <- read_comparison(x, measure, positive, families)
  methods <- comparison$methods
  if (length(methods) < 2) {
    abort_softcast("{.arg x} needs at least two methods in its column {.field method}.", "methods")
  }
  pairs <- all_pairs(length(methods))
  if (!is.null(method)) {
    chosen <- match(check_choice(check_string(method), methods, arg = "method"), methods)
    pairs <- list(a = rep(chosen, length(methods) - 1), b = seq_along(methods)[-chosen])
  }
  by <- c(if (settings$test %in% tests_within_datasets) "dataset", "sampler", "measure")
  new_result(for_each_part(comparison, by, function(blocks, family) {
    describe_pairs(blocks, family, methods, pairs, settings)
  }), "comparison")
}

describe_pairs <- function(blocks, family, methods, pairs, settings) {
  result <- judge_pairs(blocks, family, pairs, settings)
  value <- mean_measures(blocks, family)[[1]]
  observed <- result$losses
  if (blocks[[1]]$type == "defect" && settings$test %in% c("corrected", "t")) {
    # Pseudo-values serve for a mean and its variance, but their order means nothing.
    usable <- has_splits(blocks[[1]]) && same_splits(blocks[[1]]$cell)
    observed <- if (usable) split_losses(blocks[[1]])
  }
  delta <- cliffs_delta(observed, pairs)
  undefined <- is.na(value[pairs$a]) | is.na(value[pairs$b])
  tibble::tibble(
    method_a = methods[pairs$a], method_b = methods[pairs$b],
    value_a = value[pairs$a], value_b = value[pairs$b],
    outcome = c("loss", "tie", "win")[result$outcome + 2],
    p_value = result$p_value, p_adjusted = result$p_adjusted, cliffs_delta = delta,
    magnitude = c("negligible", "small", "medium", "large")[
      findInterval(abs(delta), c(0, 0.147, 0.33, 0.474))
    ],
    n = nrow(result$losses), test = settings$test,
    reason = merge_reasons(
      reason_where(undefined, "a method's measure is undefined, which counts against it"),
      reason_where(!undefined & is.na(result$p_value),
                   "the test needs the measure for each of two or more observations"),
      reason_where(!undefined & is.na(delta), "Cliff's delta needs the measure in shared splits")
    )
  )
}
