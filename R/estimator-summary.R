#' Summarise an estimator
#'
#' `glance()` tells how accurate an estimator is, and `tidy()` what drives its estimates.
#' `autoplot()` draws either, or the chance that one new project stays within any budget.
#'
#' @param x,object An estimator from [fit_estimator()].
#' @param type A string. `"accuracy"` plots each past project's effort against the estimate made
#'   without it, and `"drivers"` the factors of `tidy()`, for the 12 strongest. `"budget"` needs
#'   `new_data`.
#' @param new_data A data frame with one new project, for `type = "budget"`.
#' @inheritParams predict.softcast_estimator
#' @return `glance()` gives one row: `method`, the number `n` of projects and of `folds`; the
#'   held-out `sa`, `mar`, `mdmre` and `pred25` of [effort_metrics()]; `sa_median`, the SA of
#'   always guessing the median; and the `p_value` and verdict `beats_guessing` of the test.
#'
#'   `tidy()` gives one row per predictor, strongest first. `importance` is its share of the spread
#'   in log estimates that the predictors cause one at a time. The estimate is multiplied by
#'   `factor` when that predictor alone goes from `low` to `high`: from its 10th to its 90th
#'   percentile (its ends, if those are equal), or from its cheapest common category to its
#'   dearest.
#'
#'   `autoplot()` gives a ggplot.
#' @family estimates
#' @examples
#' fit <- fit_estimator(effort_tasks("finnish"), seed = 1)
#' glance(fit)
#' tidy(fit)
#' autoplot(fit)
#' @export
tidy.softcast_estimator <- function(x, ...) {
  rlang::check_dots_empty()
  check_estimator(x)$drivers
}

#' @rdname tidy.softcast_estimator
#' @export
glance.softcast_estimator <- function(x, ...) {
  rlang::check_dots_empty()
  check_estimator(x)
  tibble::tibble(method = x$name, n = length(x$fold), folds = length(x$fold_models), x$accuracy)
}

#' @export
print.softcast_estimator <- function(x, ...) {
  check_estimator(x)
  strong <- utils::head(x$drivers$term[which(x$drivers$importance >= 0.05)], 5)
  writeLines(strwrap(c(
    sprintf("<estimator> %s, from %d projects in '%s'; method %s", effort_label(x$task),
            length(x$fold), x$task$name, x$name),
    accuracy_in_words(x), guessing_verdict(x),
    if (length(strong) > 0 && x$accuracy$beats_guessing) paste("Main drivers:", toString(strong)),
    if (nzchar(x$model$notes)) paste("Note:", x$model$notes)
  ), exdent = 2))
  invisible(x)
}

effort_label <- function(task) {
  if (identical(task$units %||% task$target, task$target)) return(task$target)
  sprintf("%s (%s)", task$target, task$units)
}

accuracy_in_words <- function(fit) {
  sprintf(paste("Estimated without their own data, half of the past projects came within %.0f%% of",
                "their actual effort."), 100 * fit$accuracy$mdmre)
}

guessing_verdict <- function(fit) {
  verdict <- if (fit$accuracy$beats_guessing) {
    "The estimates beat guessing"
  } else {
    sprintf("As far as %d projects can show, the estimates are no better than guessing",
            length(fit$fold))
  }
  sprintf(paste("%s: their cross-validated standardised accuracy (SA) is %.2f, and always guessing",
                "the median scores %.2f."), verdict, fit$accuracy$sa, fit$accuracy$sa_median)
}
