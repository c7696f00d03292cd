#' Estimates with ranges
#'
#' Gives each new project an estimate, a range, and the chance of staying within a budget.
#'
#' The range is that of jackknife+, or of CV+ for more than 50 past projects (Barber and others,
#' 2021), on the log scale: it is always positive, and reaches further above the estimate than
#' below. Of projects that resemble the past ones, about `level` fall inside. That is an average
#' over projects, not a promise about one. The range is stretched, if need be, to hold the estimate.
#'
#' The chance is the share of the held-out errors with which this project would stay within its
#' budget. With `n` past projects it is never nearer to 0 or 1 than `0.5 / (n + 1)`.
#'
#' @section Warnings:
#' * `softcast_warning_outside`: a value lies outside the past range, or a category is new.
#' * `softcast_warning_gap`: a value is missing, so the past average stood in for it.
#' * `softcast_warning_level`: `n` projects support a level of at most `n / (n + 1)`. The widest
#'   range that they support is given.
#' * `softcast_warning_estimate`: a method other than `"auto"` gave no estimate, or one of zero or
#'   less, in whose place the least past effort is given.
#'
#' @param object An estimator from [fit_estimator()].
#' @param new_data A data frame of new projects. It needs the predictors' columns, in any order, and
#'   may have others.
#' @param level A number between 0 and 1: the share of projects that the ranges should hold.
#' @param budget Positive numbers in the units of effort, one for all projects or one for each; or
#'   `NULL`.
#' @param ... Not used.
#' @return A tibble with one row per project: `estimate`, `lower` and `upper`; with a budget,
#'   `budget` and `chance`; and `note`, which repeats any warning about that row.
#' @family estimates
#' @examples
#' task <- effort_task(effort ~ kloc + cplx + acap, load_dataset("cocomo81"))
#' fit <- fit_estimator(task, seed = 1)
#' predict(fit, data.frame(kloc = c(20, 100), cplx = 1, acap = 0.86), level = 0.9, budget = 300)
#' @export
predict.softcast_estimator <- function(object, new_data, level = 0.8, budget = NULL, ...) {
  check_predict_dots(...)
  check_estimator(object)
  new_data <- check_data_frame(new_data)
  check_probability(level)
  budget <- check_budget(budget, nrow(new_data))
  table <- engine_table(object$task, object$side, new_data)
  estimates <- collect_custom_warnings(refuse_damage(estimate_ranges(object, table, level, budget)))
  notes <- c(input_notes(object$task, table$x), estimate = list(estimates$note))
  for (kind in names(notes)) warn_about_rows(notes[[kind]], kind)
  shortfall <- level_shortfall(level, length(object$fold))
  if (!is.na(shortfall)) {
    warn_softcast(c("There are {shortfall}.", i = "Ask for a lower {.arg level}."), "level")
  }
  estimates$note <- do.call(merge_reasons, unname(c(notes, shortfall)))
  estimates
}

check_budget <- function(budget, rows, call = caller_env()) {
  if (is.null(budget)) return(NULL)
  positive <- is.numeric(budget) && all(is.finite(budget) & budget > 0)
  if (!positive || !length(budget) %in% c(1, rows)) {
    abort_argument(budget, "one positive number, or one for each new project", "budget", call)
  }
  rep_len(as.double(budget), rows)
}

# The tolerance keeps (1 - 0.8) * 5 from rounding down to 0.
limit_rank <- function(level, n) min(floor((1 - level) * (n + 1) + 1e-9), n)

level_shortfall <- function(level, n) {
  if (limit_rank(level, n) >= 1) return(NA_character_)
  sprintf("too few past projects for a range of %s%%: that takes %.0f, and these %d support %.0f%%",
          format(100 * level, digits = 10), ceiling(level / (1 - level) - 1e-9), n,
          floor(100 * n / (n + 1)))
}

estimate_ranges <- function(fit, table, level, budget) {
  answer <- estimate_with(fit, fit$model, table)
  by_fold <- do.call(rbind, lapply(fit$fold_models, function(model) {
    estimate_with(fit, model, table)$value
  }))
  usable <- !is.na(answer$value + colSums(by_fold))
  rank <- max(1, limit_rank(level, length(fit$fold)))
  ranges <- engine_ranges(log(by_fold[, usable, drop = FALSE]), fit$fold,
                          log(fit$task$y / fit$held_out), rank, log(as.double(budget[usable])))
  where_usable <- function(values) replace(rep(NA_real_, length(usable)), usable, values)
  note <- rep(NA_character_, length(usable))
  note[answer$raised] <- "the method's estimate is not positive, so the least past effort is given"
  note[!usable] <- "there is no range, because the method fails here with some projects held out"
  note[is.na(answer$value)] <- answer$reason[is.na(answer$value)]
  tibble::tibble(
    estimate = answer$value, lower = pmin(where_usable(exp(ranges$lower)), answer$value),
    upper = pmax(where_usable(exp(ranges$upper)), answer$value), budget = budget,
    chance = if (!is.null(budget)) where_usable(ranges$chance), note = note
  )
}

# For each kind of doubt about the inputs, a note or NA for every row of `x`.
input_notes <- function(task, x) {
  past <- encode_predictors(task)
  none <- rep(NA_character_, nrow(x))
  notes <- list(outside = none, gap = none)
  for (j in which(colSums(!is.na(past)) > 0)) {
    name <- colnames(past)[j]
    outside <- if (category_count(task$predictors[[j]]) > 0) {
      ifelse(x[, j] %in% c(past[, j], NA), NA, sprintf("'%s' has a category that is new", name))
    } else {
      limits <- range(past[, j], na.rm = TRUE)
      shown <- describe_codes(limits, task$predictors[[j]])
      ifelse(x[, j] < limits[1] | x[, j] > limits[2],
             sprintf("'%s' is outside the past range of %s to %s", name, shown[1], shown[2]), NA)
    }
    notes$outside <- merge_reasons(notes$outside, outside)
    notes$gap <- add_reason(notes$gap, is.na(x[, j]), sprintf("'%s' is missing", name))
  }
  notes
}

warn_about_rows <- function(notes, kind) {
  rows <- which(!is.na(notes))
  if (length(rows) == 0) return(invisible())
  headline <- c(
    outside = "{.arg new_data} lies outside past experience in {describe_rows(rows)}, where the
               range may be too narrow.",
    gap = "{.arg new_data} has gaps in {describe_rows(rows)}. Past averages stood in, so the range
           may be too narrow.",
    estimate = "The method has no usable estimate for {describe_rows(rows)} of {.arg new_data}."
  )
  shown <- utils::head(rows, 3)
  details <- escape_braces(sprintf("Row %d: %s.", shown, notes[shown]))
  warn_softcast(c(headline[[kind]], rlang::set_names(details, "!")), kind, rows = rows)
}
