#' @section Where to start:
#' * To price a new project: [fit_estimator()] and `vignette("softcast")`.
#' * To compare methods: [run_experiment()] and `vignette("compare-methods")`.
#' * To judge defect predictors: [classifier_metrics()] and `vignette("mcc-vs-f")`.
#' @examples
#' predictions <- run_experiment(effort_tasks("cocomo81"), c("atlm", "abe0_5nn", "median"))
#' rank_methods(predictions)
#' @keywords internal
#' @useDynLib softcast, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% .data caller_arg caller_env
"_PACKAGE"

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance
