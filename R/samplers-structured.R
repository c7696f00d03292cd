#' Samplers that follow groups or time
#'
#' These read columns of the task's data, which need not be predictors.
#'
#' * `sampler_group()` (labelled `"group"`) tests one group at a time, such as a company, a site or
#'   a release. Groups are taken in the order of their levels, or else sorted. Numbers within text
#'   sort by their value, so that release `"1.9"` comes before `"1.10"`.
#' * `sampler_chronological()` (`"chronological"`) tests each project on those that finished
#'   strictly before it started, which is all that an estimator could have known.
#'
#' Rows without enough of a past are not tested, and a message says how many there are.
#'
#' @param group A string: the column that holds each row's group.
#' @param train A string: train on all `"other"` groups, on the `"earlier"` ones, or on the
#'   `"previous"` one alone.
#' @param start,finish Strings: the columns with each project's start and finish, both dates or
#'   both numbers. With only a year for each project, give that as `start`.
#' @param window A whole number: train on this many of the most recently finished projects, with
#'   later rows winning ties. `Inf` lets the window grow.
#' @param min_train A whole number: the fewest finished projects that a test needs.
#' @return A sampler, of class `softcast_sampler`.
#' @family samplers
#' @examples
#' projects <- data.frame(
#'   year = 2001:2012, site = rep(c("north", "south", "east"), 4),
#'   size = c(12, 30, 7, 55, 21, 40, 9, 33, 18, 61, 25, 14),
#'   effort = c(60, 110, 41, 260, 95, 150, 39, 140, 70, 240, 101, 52)
#' )
#' task <- effort_task(effort ~ size, projects)
#' run_experiment(task, "lreg", sampler_group("site"))
#' run_experiment(task, "lreg", sampler_chronological("year", window = 6))
#' @export
sampler_group <- function(group, train = c("other", "earlier", "previous")) {
  group <- check_string(group)
  train <- check_choice(train, c("other", "earlier", "previous"))
  draw <- function(task, seed, call) {
    values <- sampler_column(task, group, "group", call)
    if (is.character(values)) values <- pad_numbers(label_key(values))
    rows <- unname(split(seq_along(values), match(values, sort(unique(values), method = "radix"))))
    if (length(rows) < 2) {
      abort_softcast(c("{.field {group}} has only one value in {.val {task$name}}.",
                       i = "Give {.arg group} a column with at least two."), "sampler", call = call)
    }
    if (train == "other") return(new_splits(rows))
    later <- seq_along(rows)[-1]
    check_split_size(sum(cumsum(as.double(lengths(rows)))) * (train == "earlier"), task, call)
    past <- lapply(later - 1, function(k) sort(unlist(rows[if (train == "earlier") 1:k else k])))
    report_untested(length(rows[[1]]), task)
    new_splits(rows[later], past, fold = later)
  }
  new_sampler("group", sprintf("each %s, trained on %s ones", group, train), draw)
}

#' @rdname sampler_group
#' @export
sampler_chronological <- function(start, finish = start, window = Inf, min_train = 3) {
  start <- check_string(start)
  finish <- check_string(finish)
  min_train <- check_count(min_train)
  window <- check_number(window, min_train, whole = TRUE, infinite = TRUE)
  draw <- function(task, seed, call) {
    times <- project_times(task, start, finish, call)
    by_finish <- order(times$finish)
    finished <- findInterval(times$start, times$finish[by_finish], left.open = TRUE)
    tested <- which(finished >= min_train)
    if (length(tested) == 0) {
      abort_softcast(c(
        "No project of {.val {task$name}} starts after {min_train} others have finished.",
        i = "Lower {.arg min_train}, or check {.arg start} and {.arg finish}."
      ), "sampler", call = call)
    }
    # Projects with the same past share one fit.
    counts <- sort(unique(finished[tested]))
    check_split_size(sum(pmin(counts, window)), task, call)
    report_untested(length(finished) - length(tested), task)
    new_splits(split(tested, match(finished[tested], counts)),
               lapply(counts, function(n) sort(by_finish[max(1, n - window + 1):n])))
  }
  window_text <- if (is.finite(window)) paste("window of", window) else "growing window"
  new_sampler("chronological", sprintf("in order of %s, %s", start, window_text), draw)
}

pad_numbers <- function(labels) {
  gsub("0*([0-9]{20})(?![0-9])", "\\1",
       gsub("([0-9]+)", paste0(strrep("0", 20), "\\1"), labels), perl = TRUE)
}

sampler_column <- function(task, column, arg, call) {
  values <- check_data_frame(task$data, column, arg = task$name, call = call)[[column]]
  values <- check_plain_column(values, column, task$data, task$name, call)
  if (anyNA(values)) {
    abort_softcast(c(
      "The {.arg {arg}} column {.field {column}} is missing in
       {describe_rows(which(is.na(values)))} of {.val {task$name}}.",
      i = "Fill it in, or remove those rows."
    ), "sampler", call = call)
  }
  values
}

project_times <- function(task, start, finish, call) {
  times <- list(start = sampler_column(task, start, "start", call),
                finish = sampler_column(task, finish, "finish", call))
  if (all(vapply(times, inherits, TRUE, c("Date", "POSIXct")))) {
    times <- lapply(times, as.POSIXct)
  } else if (!all(vapply(times, is.numeric, TRUE))) {
    abort_softcast(c("{.arg start} and {.arg finish} must both be dates, or both numbers.",
                     i = "Convert the columns with {.fn as.Date}."), "sampler", call = call)
  }
  backwards <- which(times$finish < times$start)
  if (length(backwards) > 0) {
    abort_softcast(c(
      "{.field {finish}} is before {.field {start}} in {describe_rows(backwards)} of
       {.val {task$name}}.",
      i = "Correct the dates."
    ), "sampler", call = call)
  }
  lapply(times, as.double)
}

check_split_size <- function(training_rows, task, call) {
  if (training_rows > 2e8) {
    abort_softcast(c(
      "The training sets of {.val {task$name}} would hold over 200 million rows in all.",
      i = "Use a moving window, or coarser dates or groups."
    ), "limit", call = call)
  }
}

report_untested <- function(count, task) {
  if (count == 0) return(invisible())
  inform_softcast(
    "{.val {task$name}}: {count} early row{?s} {?has/have} too little past to be tested.",
    "untested"
  )
}
