#' Preprocessors
#'
#' Specifications of the preprocessors, for [method_grid()] and [fit_preprocessor()]. Each is
#' fitted on training rows only, and none changes the effort. The defaults are the study's.
#'
#' * `prep_norm()` (`"norm"`) scales each predictor to 0..1 in the training rows. Test rows are
#'   not clamped.
#' * `prep_log()` (`"log"`) takes natural logarithms. A negative value fails the fits that meet
#'   it, with a reason that names its column and row.
#' * `prep_pca()` (`"pca"`) rotates to principal components: centred, not scaled, with the largest
#'   loading of each positive. Null components are dropped.
#' * `prep_sfs()` (`"sfs"`) adds columns one by one while the cross-validated squared error of
#'   least squares falls. It keeps at least one.
#' * `prep_swreg()` (`"swreg"`) keeps the columns that [learner_swreg()] selects, perhaps none.
#' * `prep_bins()` (`"width3bin"`, `"freq5bin"` and so on) codes each predictor from 1 upwards. A
#'   value on a cut goes below it, and one outside the training range goes to the nearest bin.
#'   Bins of equal frequency are cut at the training quantiles; equal values stay together, so
#'   there may be fewer bins.
#' * `prep_chain()` applies several in turn.
#'
#' Logs and bins leave the indicators of categories as they are.
#'
#' @param to A string: `"range"` for 0..1, or `"standard"` for mean 0 and standard deviation 1.
#' @param zero A string, the rule for zeros. `"half_min"` keeps the order of the values: a zero
#'   counts as half the smallest positive training value, and where training has zeros no new
#'   value counts as less. `"zero"` takes log 0 as 0, as the published runs did.
#' @param components A whole number of components to keep, or `NULL` for all.
#' @param folds A whole number of folds. One partition serves every candidate.
#' @param tolerance A number: selection stops when the error falls by less than this share.
#' @param max_columns A whole number or `Inf`: the most columns to select.
#' @param bins A whole number of bins, from 2 to 1,000.
#' @param how A string: bins of equal `"width"` or equal `"frequency"`.
#' @param whole_width A logical: round the width up to a whole number, as the study's formula
#'   does? That puts every COCOMO multiplier into one bin.
#' @param ... Preprocessors, as names or specifications.
#' @inheritParams learners
#' @return A specification, of class `softcast_preprocessor`.
#' @family methods
#' @examples
#' method_grid(
#'   list(published_log = prep_log(zero = "zero"), prep_chain("log", prep_pca(3))),
#'   "abe0_1nn"
#' )
#' @name preprocessors
NULL

#' @rdname preprocessors
#' @export
prep_norm <- function(to = c("range", "standard")) {
  new_preprocessor("norm", args = list(to = check_choice(to, c("range", "standard"))))
}

#' @rdname preprocessors
#' @export
prep_log <- function(zero = c("half_min", "zero")) {
  new_preprocessor("log", args = list(zero = check_choice(zero, c("half_min", "zero"))))
}

#' @rdname preprocessors
#' @export
prep_pca <- function(components = NULL) {
  components <- if (!is.null(components)) check_count(components)
  new_preprocessor("pca", args = list(components = components))
}

#' @rdname preprocessors
#' @export
prep_sfs <- function(folds = 10, tolerance = 1e-6, max_columns = Inf) {
  args <- list(
    folds = check_count(folds, 2, 100), tolerance = check_number(tolerance, 0, 1),
    max_columns = check_number(max_columns, 1, whole = TRUE, infinite = TRUE)
  )
  new_preprocessor("sfs", args = args)
}

#' @rdname preprocessors
#' @export
prep_swreg <- function(p_enter = 0.05, p_remove = 0.1) {
  args <- stepwise_args(p_enter, p_remove)
  new_preprocessor("swreg", "stepwise", args)
}

#' @rdname preprocessors
#' @export
prep_bins <- function(bins = 3, how = c("width", "frequency"), whole_width = FALSE) {
  args <- list(bins = check_count(bins, 2, 1000), by = check_choice(how, c("width", "frequency")),
               whole_width = check_flag(whole_width))
  new_preprocessor(paste0(if (args$by == "width") "width" else "freq", bins, "bin"), "bins", args)
}

#' @rdname preprocessors
#' @export
prep_chain <- function(...) {
  steps <- lapply(list(...), as_spec, "preprocessor", "...", rlang::current_env())
  if (length(steps) == 0) abort_argument(NULL, "at least one preprocessor", "...", environment())
  new_preprocessor(paste(vapply(steps, `[[`, "", "name"), collapse = "_"), "chain", parts = steps)
}
