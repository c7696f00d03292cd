#' Estimate new projects from past ones
#'
#' Fits a method on all past projects, and again with each project or fold held out. The errors on
#' the held-out projects tell how accurate the estimator is, and set the ranges that
#' [predict()][predict.softcast_estimator] gives.
#'
#' Up to 50 projects are held out one at a time, and more in 10 folds. Everything that the method
#' learns or chooses is learned again without them.
#'
#' A warning of class `softcast_warning_guessing` says when the estimator cannot be told from
#' guessing: its standardised accuracy (SA) is not above 0, or its errors are not smaller than those
#' of always guessing the median effort (a one-sided Wilcoxon test of the log errors, at 0.05).
#' SA alone would not show that, because on skewed efforts even the median has an SA of about 0.3.
#' One of class `softcast_warning_identifier` names columns of text that [check_task()] takes for
#' identifiers or free text.
#'
#' An estimator is plain R data, and holds the past projects. Save it with [saveRDS()].
#'
#' @section Limits:
#' From 3 to 20,000 projects, each with an effort above 0, and up to 500 predictors.
#'
#' @param task A task from [effort_task()].
#' @param method One method, as for [fit_method()]. The default is described in [auto].
#' @param label A string: the column that names the projects. With `NULL`, the first column of text
#'   whose values nearly all differ, or else the row number.
#' @inheritParams run_experiment
#' @return An estimator, of class `softcast_estimator`.
#' @family estimates
#' @examples
#' past <- read_projects(system.file("extdata", "projects.xlsx", package = "softcast"))
#' task <- effort_task(hours ~ . - project, past, units = "hours")
#' fit <- fit_estimator(task, seed = 1)
#' fit
#'
#' new <- data.frame(function_points = 420, interfaces = 3, team_experience = 4, reuse = 0.2,
#'                   platform = "web")
#' predict(fit, new, budget = 4000)
#' @export
fit_estimator <- function(task, method = "auto", label = NULL, seed = NULL, threads = NULL) {
  task <- check_estimator_task(as_task(task))
  method <- as_one_method(method, "effort")
  label <- if (is.null(label)) find_label_column(task$data) else check_string(label)
  check_data_frame(task$data, label, arg = "task")
  seed <- resolve_seed(seed)
  threads <- resolve_threads(threads)
  warn_about_labels(task)

  fit <- structure(list(
    format_version = estimator_format, name = method$method, task = task, label = label,
    seed = seed, side = grid_side_inputs(method), calls_r = any(grid_calls_r(method))
  ), class = "softcast_estimator")
  if (fit$calls_r) withr::local_preserve_seed()
  call <- environment()
  fit <- collect_custom_warnings(cross_fit(fit, method, threads, call))
  fit$accuracy <- held_out_accuracy(fit)
  fit$drivers <- overall_drivers(fit)
  if (!fit$accuracy$beats_guessing) {
    warn_softcast(c(escape_braces(guessing_verdict(fit)),
                    i = "Add projects, or a predictor that measures their size."), "guessing")
  }
  fit
}

estimator_format <- 1L
max_estimator_rows <- 20000
max_estimator_predictors <- 500
max_jackknife_rows <- 50

check_estimator_task <- function(task, call = caller_env()) {
  if (task$type != "effort") {
    abort_softcast(c("{.arg task} is a defect task, and an estimator needs an effort task.",
                     i = "Use {.fn fit_method} for defects."), "task", call = call)
  }
  rows <- length(task$y)
  if (rows < 3) {
    abort_softcast("{.arg task} has {rows} projects; give it at least 3.", "rows", call = call)
  }
  if (rows > max_estimator_rows || ncol(task$predictors) > max_estimator_predictors) {
    abort_softcast(c(
      "{.arg task} has {rows} projects and {ncol(task$predictors)} predictor{?s}, and the limits
       are 20,000 and 500.",
      i = "Keep the most relevant, or use {.fn fit_method}, which gives no ranges."
    ), "limit", call = call)
  }
  if (any(task$y <= 0)) {
    abort_softcast(c(
      "{.field {task$target}} is zero or less in {describe_rows(which(task$y <= 0))} of
       {.arg task}, and ranges are ratios of effort.",
      i = "Correct the effort, or remove those rows."
    ), "target", call = call)
  }
  task
}

# `effort ~ .` takes in the projects' names, which would then be reported as a driver.
warn_about_labels <- function(task) {
  faults <- check_predictors(list(predictors = Filter(Negate(is.numeric), task$predictors)))
  columns <- faults$column[faults$check %in% c("identifier", "free_text")]
  if (length(columns) == 0) return(invisible())
  warn_softcast(c(
    "{.field {columns}} look{?s/} like {?a label/labels} or free text, but {?is/are} used to
     estimate.",
    i = "Take such columns out of the formula, as in {.code ~ . - column}."
  ), "identifier", columns = columns)
}

find_label_column <- function(data) {
  names_rows <- vapply(data, function(values) {
    (is.character(values) || is.factor(values)) &&
      vctrs::vec_unique_count(values) >= 0.9 * length(values)
  }, TRUE)
  if (any(names_rows)) names(data)[names_rows][1]
}

project_labels <- function(data, label, prefix) {
  labels <- if (!is.null(label)) as.character(data[[label]])
  numbers <- paste(prefix, seq_len(nrow(data)))
  if (length(labels) == nrow(data)) ifelse(is.na(labels), numbers, labels) else numbers
}

# Adds the model of all projects, each fold's model, and what those make of their held-out rows.
cross_fit <- function(fit, method, threads, call) {
  table <- engine_table(fit$task, fit$side, call = call)
  n <- length(table$y)
  fit_without <- function(rows) {
    kept <- engine_rows(table, setdiff(seq_len(n), rows))
    fitted <- engine_fit(kept, spec_record(method$preprocessor_spec[[1]], "effort"),
                         spec_record(method$learner_spec[[1]], "effort"), fit$seed, threads,
                         fit$calls_r)
    if (!is.null(fitted$failure)) abort_unfit(fit, rows, fitted$failure, call)
    c(fitted[c("encoder", "transform", "model", "notes")], least_effort = min(kept$y))
  }
  fit$model <- fit_without(integer())
  folds <- engine_folds(double(n), if (n <= max_jackknife_rows) n else 10, 1, fit$seed, "estimator")
  fit$fold_models <- lapply(folds, fit_without)
  fit$fold <- rep(seq_along(folds), lengths(folds))[order(unlist(folds))]
  fit$held_out <- unsplit(Map(function(model, rows) {
    answer <- estimate_with(fit, model, engine_rows(table, rows))
    if (anyNA(answer$value)) abort_unfit(fit, rows, answer$reason[is.na(answer$value)][1], call)
    answer$value
  }, fit$fold_models, folds), fit$fold)
  fit
}

abort_unfit <- function(fit, rows, reason, call) {
  abort_softcast(c(
    "{.val {fit$name}} fails on {.val {fit$task$name}}: {reason}.",
    i = if (length(rows) > 0) "That is with {describe_rows(rows)} held out.",
    i = "Choose another {.arg method}, such as {.val auto}."
  ), "fit", call = call)
}

engine_rows <- function(table, rows) {
  table$x <- table$x[rows, , drop = FALSE]
  table$side <- lapply(table$side, function(values) values[rows, , drop = FALSE])
  if (length(table$y) > 0) table$y <- table$y[rows]
  table
}

# Ranges are ratios, so an estimate of zero or less gives way to the least effort in training.
estimate_with <- function(fit, model, table) {
  if (fit$calls_r) withr::local_seed(fit$seed %% 2^31)
  answer <- engine_predict(model, replace(table, "y", list(double())), fit$calls_r)
  answer$raised <- !is.na(answer$value) & answer$value <= 0
  answer$value[answer$raised] <- model$least_effort
  answer$value[is.na(answer$value)] <- NA
  answer
}

held_out_accuracy <- function(fit) {
  actual <- fit$task$y
  medians <- vapply(seq_along(fit$fold_models), \(k) stats::median(actual[fit$fold != k]), 0)
  measure <- function(predicted) effort_metrics(tibble::tibble(actual, predicted))
  own <- measure(fit$held_out)
  # Rounded, so that arithmetic alone makes no winner.
  gains <- round(abs(log(medians[fit$fold] / actual)) - abs(log(fit$held_out / actual)), 10)
  p_value <- if (all(gains == 0)) {
    1
  } else {
    stats::wilcox.test(gains, alternative = "greater", exact = FALSE)$p.value
  }
  tibble::tibble(own[c("sa", "mar", "mdmre", "pred25")], sa_median = measure(medians[fit$fold])$sa,
                 p_value = p_value, beats_guessing = isTRUE(own$sa > 0 && p_value < 0.05))
}

check_estimator <- function(fit, arg = caller_arg(fit), call = caller_env()) {
  if (missing(fit) || !inherits(fit, "softcast_estimator")) {
    abort_argument(rlang::maybe_missing(fit), "an estimator", arg, call,
                   "Make one with {.fn fit_estimator}.")
  }
  check_format_version(fit, estimator_format, arg, call)
}
