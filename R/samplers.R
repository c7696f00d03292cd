#' Random and exhaustive samplers
#'
#' A sampler divides a task's rows into training and test rows. Every method in a run gets the same
#' splits, which depend only on the seed, the data set's name and its rows.
#'
#' * `sampler_loo()` (labelled `"loo"`) tests each row on all the others.
#' * `sampler_kfold()` (`"10way"`) tests each of `k` random folds on the rest. Fold sizes differ by
#'   at most one.
#' * `sampler_holdout()` (`"holdout"`) tests a random share of the rows.
#' * `sampler_bootstrap()` (`"bootstrap"`) trains on rows drawn with replacement, and tests those
#'   that were not drawn.
#' * `study_samplers()` gives the three of the bias-variance study: leave-one-out, and 3-way and
#'   10-way ten times each.
#'
#' To label a sampler otherwise, name it in a list. An rsample set works wherever a sampler does.
#'
#' @param k A whole number of folds, from 2 to the number of rows.
#' @param repeats A whole number: how often to draw anew. Results number these as `iteration`.
#' @param stratify A logical: spread the classes, or the efforts from low to high, evenly? `NULL`
#'   does so for defects only.
#' @param test_share A number between 0 and 1: the share of rows to test.
#' @return A sampler, of class `softcast_sampler`; for `study_samplers()`, a list of three.
#' @family samplers
#' @examples
#' sampler_kfold(10, repeats = 5)
#'
#' cars <- effort_task(mpg ~ wt + hp, mtcars)
#' run_experiment(cars, "lreg", list(sampler_loo(), quarter = sampler_holdout(0.25)), seed = 1)
#' @name samplers
NULL

#' @rdname samplers
#' @export
sampler_loo <- function() {
  new_sampler("loo", "leave-one-out", function(task, seed, call) {
    new_splits(as.list(seq_along(task$y)))
  })
}

#' @rdname samplers
#' @export
sampler_kfold <- function(k, repeats = 1, stratify = NULL) {
  k <- rlang::try_fetch(check_count(k, 2, call = environment()), error = function(cause) {
    # run_experiment() knows the number of rows, and adds it.
    class(cause) <- c("softcast_error_folds", class(cause))
    rlang::cnd_signal(cause)
  })
  repeats <- check_repeats(repeats)
  if (!is.null(stratify)) check_flag(stratify)
  draw <- function(task, seed, call) {
    if (k > length(task$y)) {
      abort_softcast(c(
        "{.arg k} is {k}, but {.val {task$name}} has only {length(task$y)} rows.",
        i = "Use at most {length(task$y)} folds, or {.fn sampler_loo}."
      ), "folds", call = call)
    }
    new_splits(engine_folds(strata(task, stratify), k, repeats, seed, task$name),
               iteration = rep(seq_len(repeats), each = k), fold = rep(seq_len(k), repeats))
  }
  new_sampler(paste0(k, "way"), sprintf("%d x %d-fold cross-validation", repeats, k), draw,
              predictions = function(n) n * repeats)
}

#' @rdname samplers
#' @export
sampler_holdout <- function(test_share = 1 / 3, repeats = 1, stratify = NULL) {
  test_share <- check_probability(test_share)
  repeats <- check_repeats(repeats)
  if (!is.null(stratify)) check_flag(stratify)
  tested <- function(n) min(max(round(test_share * n), 1), n - 1)
  draw <- function(task, seed, call) {
    test <- engine_holdouts(strata(task, stratify), tested(length(task$y)), repeats, seed,
                            task$name)
    new_splits(test, iteration = seq_len(repeats), fold = 1L)
  }
  new_sampler("holdout", sprintf("%d x hold-out of %.0f%%", repeats, 100 * test_share), draw,
              predictions = function(n) tested(n) * repeats)
}

#' @rdname samplers
#' @export
sampler_bootstrap <- function(repeats = 100) {
  repeats <- check_repeats(repeats)
  draw <- function(task, seed, call) {
    train <- engine_bootstraps(length(task$y), repeats, seed, task$name)
    test <- lapply(train, function(rows) seq_along(task$y)[-rows])
    new_splits(test, train, iteration = seq_len(repeats), fold = 1L)
  }
  new_sampler("bootstrap", sprintf("%d x out-of-sample bootstrap", repeats), draw,
              predictions = function(n) ceiling(n * exp(-1)) * repeats)
}

#' @rdname samplers
#' @export
study_samplers <- function() {
  list(loo = sampler_loo(), `3way` = sampler_kfold(3, 10), `10way` = sampler_kfold(10, 10))
}

# `draw(task, seed, call)` returns new_splits(). `predictions(n)` says beforehand about how many
# test rows they will hold, so that a run that is too large is refused before any work.
new_sampler <- function(name, description, draw, predictions = identity) {
  structure(list(name = name, description = description, draw = draw, predictions = predictions),
            class = "softcast_sampler")
}

# `test` and `train` are lists of row numbers. A NULL in `train` stands for all untested rows.
new_splits <- function(test, train = vector("list", length(test)), iteration = 1L,
                       fold = seq_along(test)) {
  vctrs::data_frame(iteration = as.integer(iteration), fold = as.integer(fold),
                    test = unname(test), train = unname(train))
}

check_repeats <- function(repeats, call = caller_env()) check_count(repeats, max = 1e6, call = call)

strata <- function(task, stratify) {
  if (stratify %||% (task$type == "defect")) as.double(task$y) else double(length(task$y))
}

as_sampler_list <- function(samplers, tasks, arg = caller_arg(samplers), call = caller_env()) {
  force(arg)
  rlang::try_fetch(samplers, softcast_error_folds = function(cause) {
    rows <- min(lengths(lapply(tasks, `[[`, "y"))) # nolint: object_usage_linter. In the template.
    abort_softcast("With {rows} rows, {.arg k} must be a whole number from 2 to {rows}.", "folds",
                   parent = cause, call = call)
  })
  items <- if (rlang::is_bare_list(samplers)) samplers else list(samplers)
  items <- lapply(items, function(item) if (inherits(item, "rset")) rset_sampler(item) else item)
  if (length(items) == 0 || !all(vapply(items, inherits, TRUE, "softcast_sampler"))) {
    abort_argument(samplers, "a sampler or a list of samplers", arg, call,
                   "Use {.fn sampler_loo} or {.fn sampler_kfold}, or see {.fn sampler_replay}.")
  }
  name_items(items, arg, call)
}

# All splits of one task, with a `sampler` column.
draw_splits <- function(task, samplers, seed, call) {
  splits <- lapply(samplers, function(sampler) sampler$draw(task, seed, call))
  vctrs::vec_rbind(!!!splits, .names_to = "sampler")
}

#' @export
print.softcast_sampler <- function(x, ...) {
  writeLines(sprintf("<sampler> %s: %s", x$name, x$description))
  invisible(x)
}
