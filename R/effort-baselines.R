#' Baselines for effort
#'
#' The methods that a new one should beat. Give their names to [run_experiment()] or
#' [method_grid()]; only ridge regression has a parameter.
#'
#' * `"mean"` and `"median"` predict that of the training efforts.
#' * `"guess"` predicts the effort of a training project drawn at random.
#' * `"atlm"` is the automatically transformed linear model of Whigham, Owen and MacDonell (2015).
#'   Each predictor and the effort take whichever of no transform, the square root and the
#'   logarithm is least skewed in the training rows, and least squares follows. A new value that
#'   its transform cannot take counts as the lowest one in training.
#' * `"lp4ee"` is the linear programme of Sarro and Petrozziello (2018): least absolute deviations,
#'   with weights of 0 or more and no intercept. Without any predictor it gives the median.
#' * `learner_ridge()` (`"ridge"`) is least squares with a penalty on the squared coefficients of
#'   the standardised predictors (whose variance is taken over n, not n - 1).
#'
#' See also [learner_random_forest()], and [learner_log_effort()] to fit any of them on log effort.
#'
#' @param penalty A number of 0 or more, by which the sum of squared coefficients is multiplied
#'   before it is added to the sum of squared errors. With `NULL`, it is chosen by leave-one-out
#'   error within the training rows.
#' @return A specification, of class `softcast_learner`.
#' @family methods
#' @examples
#' baselines <- list("guess", "median", "atlm", "lp4ee", ridge = learner_ridge(penalty = 5))
#' effort_metrics(run_experiment(effort_tasks("cocomo81"), baselines, seed = 1))
#' @name effort_baselines
NULL

#' @rdname effort_baselines
#' @export
learner_ridge <- function(penalty = NULL) {
  args <- list(penalty = if (!is.null(penalty)) check_number(penalty, 0, 1e100))
  new_learner("ridge", args = args)
}
