#' The default effort learner
#'
#' `"auto"` is the learner behind [fit_estimator()]. It has no parameters, and can be named in
#' [run_experiment()] like any other.
#'
#' Effort may be a product of its drivers, a sum of parts, or something in between, and a few dozen
#' projects seldom show which. So six candidates are fitted and averaged:
#'
#' * `power_law`: a regression of log effort on the logs of the predictors.
#' * `square_root`: the same on square roots.
#' * `power_law_forest` and `square_root_forest`: each of those, corrected by a random forest of
#'   its residuals, which finds bends and interactions.
#' * `sum_of_parts`: the `"lp4ee"` of [effort_baselines].
#' * `forest`: a random forest of log effort, which assumes no formula and never extrapolates.
#'
#' The two regressions are Bayesian, with a Student's t prior on the slopes whose scale is learned:
#' strong predictors keep their slopes, and weak ones are pulled towards zero. A predictor stays on
#' its own scale if it has negative values, or if it is there both less skewed and better correlated
#' with the effort.
#'
#' Each candidate's error is measured on the square root of effort, by 10-fold cross-validation
#' inside the training rows (out of bag, for the forests). With `n` rows its weight is in proportion
#' to that error to the power `-sqrt(n)`, blended with equal weights in the ratio `n` to 30. The
#' estimate is the weighted geometric mean. The averaging is insurance: where one formula is exactly
#' right, that formula alone does better.
#'
#' Of more than 100 columns, counting each category, the 100 that correlate best with log effort are
#' used. If some efforts are zero or less, all are shifted for the fit. Both come with a note.
#' Without any predictor the estimate is the median.
#'
#' @family methods
#' @examples
#' task <- effort_tasks("cocomo81")
#' tidy(fit_method(task, "auto", seed = 1))
#' effort_metrics(run_experiment(task, c("auto", "atlm"), seed = 1))
#' @name auto
NULL

tidy_auto <- function(record) {
  candidates <- c("forest", "power_law", "power_law_forest", "square_root", "square_root_forest",
                  "sum_of_parts")
  tibble::tibble(method = candidates[seq_along(record$weights)], weight = record$weights)
}
