#' The reasons for an estimate
#'
#' `nearest_projects()` finds the past projects most like each new one. `estimate_drivers()` shows
#' how each of its inputs moves its estimate.
#'
#' Distance is the root mean square of the differences in the predictors, each in standard
#' deviations (of its logarithm, if it is always positive) and weighted by its `importance` in
#' [tidy()][tidy.softcast_estimator]. Another category or a gap counts as the typical difference
#' between two projects, 1.41. So 0 is a twin, and above 1 is hardly alike.
#'
#' A driver's `factor` is the estimate divided by what it would be with the past projects' values of
#' that one input (their geometric mean). It describes the estimator, not cause and effect: inputs
#' that measure the same thing, such as two kinds of size, share the credit.
#'
#' @inheritParams predict.softcast_estimator
#' @param fit An estimator from [fit_estimator()].
#' @param k A whole number of past projects for each new one. If there are fewer, all are given.
#' @return A tibble, in which `new_row` is the row of `new_data`.
#'
#'   `nearest_projects()` has `k` rows for each, nearest first: `row` in the past data, `project`,
#'   `distance`, `actual` effort, and the predictors. One that has any of those names gets a suffix.
#'
#'   `estimate_drivers()` has a row for each predictor, strongest first: `term`, its `value` as
#'   text, and `factor`.
#' @family estimates
#' @examples
#' past <- read_projects(system.file("extdata", "projects.xlsx", package = "softcast"))
#' fit <- fit_estimator(effort_task(hours ~ . - project, past[-1, ]), seed = 1)
#' nearest_projects(fit, past[1, ])
#' estimate_drivers(fit, past[1, ])
#' @export
nearest_projects <- function(fit, new_data, k = 3) {
  task <- check_estimator(fit)$task
  new_data <- check_data_frame(new_data)
  k <- min(check_count(k), length(task$y))
  new <- encode_predictors(task, new_data)
  distance_to <- distance_function(fit)
  nearest <- vctrs::vec_rbind(!!!lapply(seq_len(nrow(new)), function(i) {
    distances <- distance_to(new[i, ])
    rows <- order(distances)[seq_len(k)]
    vctrs::new_data_frame(list(new_row = rep(i, k), row = rows, distance = distances[rows]))
  }))
  project <- project_labels(task$data, fit$label, "Row")[nearest$row]
  columns <- c(nearest[1:2], list(project = project), nearest[3],
               list(actual = task$y[nearest$row]), task$predictors[nearest$row, ])
  tibble::new_tibble(rlang::set_names(columns, make.unique(names(columns), "_")))
}

# Returns a function from one encoded project to its distance from every past one.
distance_function <- function(fit) {
  past <- t(encode_predictors(fit$task))
  present <- lapply(seq_len(nrow(past)), function(j) past[j, !is.na(past[j, ])])
  category <- vapply(fit$task$predictors, category_count, 0L) > 0
  least <- vapply(present, min, 0, Inf)
  logged <- !category & least > 0 & is.finite(least)
  past[logged, ] <- log(past[logged, ])
  spread <- vapply(seq_len(nrow(past)), function(j) stats::sd(past[j, ], na.rm = TRUE), 0)
  # Every predictor counts a little, so that only a twin is at no distance.
  weights <- fit$drivers$importance[match(rownames(past), fit$drivers$term)] + 0.01 / nrow(past)
  weights[is.na(spread) | spread == 0 | is.na(weights)] <- 0
  function(new) {
    new[logged] <- log(ifelse(new[logged] > 0, new[logged], least[logged] / 2))
    squares <- ((past - new) / spread)^2
    squares[category, ] <- 2 * (squares[category, ] > 0)
    squares[!is.finite(squares)] <- 2
    sqrt(colSums(weights * squares) / max(sum(weights), 1e-300))
  }
}

#' @rdname nearest_projects
#' @export
estimate_drivers <- function(fit, new_data) {
  task <- check_estimator(fit)$task
  new_data <- check_data_frame(new_data)
  new <- engine_table(task, fit$side, new_data)
  past <- encode_predictors(task)
  own <- log(refuse_damage(estimate_with(fit, fit$model, new), "fit")$value)
  drivers <- vctrs::vec_rbind(empty_drivers(), !!!lapply(seq_len(ncol(past)), function(j) {
    swapped <- swapped_estimates(fit, new, new_data, j, typical_values(past[, j], 40))
    tibble::tibble(new_row = seq_along(own), term = colnames(past)[j],
                   value = describe_codes(new$x[, j], task$predictors[[j]]),
                   factor = exp(own - rowMeans(swapped)))
  }))
  drivers[order(drivers$new_row, -abs(log(drivers$factor))), ]
}

empty_drivers <- function() {
  tibble::tibble(new_row = integer(), term = character(), value = character(), factor = double())
}

# Evenly spaced order statistics, so that every value is one that occurred.
typical_values <- function(values, count) {
  stats::quantile(values, (seq_len(count) - 0.5) / count, na.rm = TRUE, names = FALSE, type = 1)
}

# Log estimates for each row of the table (down) with predictor j set to each value (across).
# `data` holds the table's rows as the user gave them.
swapped_estimates <- function(fit, table, data, j, values) {
  rows <- nrow(table$x)
  distinct <- unique(values)
  swapped <- engine_rows(table, rep(seq_len(rows), length(distinct)))
  swapped$x[, j] <- rep(distinct, each = rows)
  if (length(fit$side) > 0) {
    # COCOMO reads the data's own columns, so they come from a past project with each value.
    donors <- match(distinct, encode_predictors(fit$task)[, j])
    columns <- all.vars(fit$task$inputs[[j]])
    data <- vctrs::vec_rep(data, length(distinct))
    data[columns] <- fit$task$data[rep(donors, each = rows), columns]
    swapped$side <- engine_table(fit$task, fit$side, data, side_only = TRUE)$side
  }
  estimates <- matrix(log(estimate_with(fit, fit$model, swapped)$value), rows)
  estimates[, match(values, distinct), drop = FALSE]
}

# The partial dependence of log effort on each predictor, over projects of every size.
overall_drivers <- function(fit) {
  task <- fit$task
  past <- engine_table(task, fit$side)
  rows <- order(task$y)[unique(typical_values(seq_along(task$y), 15))]
  background <- engine_rows(past, rows)
  drivers <- vctrs::vec_rbind(
    tibble::tibble(term = character(), importance = double(), low = character(), high = character(),
                   factor = double()),
    !!!lapply(seq_along(task$predictors), function(j) {
      values <- typical_values(past$x[, j], 25)
      effects <- colMeans(swapped_estimates(fit, background, task$data[rows, ], j, values),
                          na.rm = TRUE)
      ends <- driver_ends(values, effects, category_count(task$predictors[[j]]) > 0)
      shown <- describe_codes(values[ends], task$predictors[[j]])
      tibble::tibble(term = names(task$predictors)[j],
                     importance = stats::sd(effects, na.rm = TRUE),
                     low = shown[1], high = shown[2], factor = exp(diff(effects[ends])))
    })
  )
  drivers$importance <- drivers$importance / max(sum(drivers$importance, na.rm = TRUE), 1e-300)
  drivers[order(-drivers$importance), ]
}

# Among 25 typical values, the 3rd and 23rd are the 10th and 90th percentiles.
driver_ends <- function(values, effects, category) {
  if (category) return(order(effects)[c(1, 25)])
  if (identical(values[3], values[23])) c(1, 25) else c(3, 23)
}

# The engine's numbers as the user knows them.
describe_codes <- function(codes, predictor) {
  labels <- levels(predictor) %||% category_labels(predictor)
  if (length(labels) > 0) return(c("(new category)", labels)[codes + 1])
  if (!inherits(predictor, c("Date", "POSIXct"))) return(format_amount(codes, 4))
  format(structure(codes, class = class(predictor), tzone = attr(predictor, "tzone")))
}

# Each number on its own, with thousands marked from 10,000 so that years stay years.
format_amount <- function(values, digits = 3) {
  vapply(as.double(values), function(value) {
    if (is.na(value)) return(NA_character_)
    format(value, digits = digits, big.mark = if (abs(value) >= 1e4) "," else "", scientific = 8)
  }, "")
}
