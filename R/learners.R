#' The learners of the bias-variance study
#'
#' Specifications of the study's effort learners, for [method_grid()] and [fit_method()]. The
#' defaults are the study's, where it states them.
#'
#' * `learner_abe0()` (`"abe0_1nn"`, `"abe0_5nn"`) estimates by analogy: the median effort of the
#'   `k` nearest projects by Euclidean distance. With fewer than `k` it uses all, with a note.
#' * `learner_cart()` (`"cart_yes"`, `"cart_no"`) grows a regression tree on squared error. Cuts
#'   are midpoints, a value below the cut goes left and one equal to it right, and the first
#'   column wins ties. Pruning is by cost and complexity, to the subtree with the lowest
#'   cross-validated error; of equals, the smallest.
#' * `learner_nnet()` (`"nnet"`) trains one hidden layer of tanh units and a linear output by
#'   L-BFGS, with weight decay. Predictors and effort are standardised inside the fit.
#' * `"lreg"` is least squares with an intercept. As in [lm()], a column that depends on earlier
#'   ones is left out. It has no parameters.
#' * `learner_pcr()` (`"pcr"`) and `learner_plsr()` (`"plsr"`) regress on principal components or
#'   by partial least squares: centred, not scaled. If the training rows have fewer components
#'   than asked, they use those, with a note.
#' * `learner_swreg()` (`"swreg"`) is stepwise regression. From the intercept, it adds the column
#'   with the smallest p-value below `p_enter`, and only if there is none removes the one with the
#'   largest above `p_remove`.
#' * `learner_log_effort()` fits any learner on log effort, and gives estimates in the original
#'   units.
#'
#' Without any predictor, each gives the training mean, or for analogies the median. A negative
#' estimate is returned as it is, and [effort_metrics()] counts it.
#'
#' @param k A whole number of neighbours.
#' @param normalise A logical: scale each predictor to 0..1 first?
#' @param ties A string. `"all"` uses every project that is as near as the `k`th, so that row order
#'   does not matter. `"first"` prefers earlier rows, as the published runs did.
#' @param summary A string: the `"median"` or `"mean"` of the neighbours.
#' @param prune A logical: prune the tree?
#' @param min_split A whole number: the fewest rows that a node needs to be split.
#' @param min_leaf A whole number: the fewest rows in a leaf.
#' @param tolerance A number: a node is not split once its mean squared error is this share of the
#'   root's.
#' @param folds A whole number of folds for pruning.
#' @param hidden A whole number of hidden units, up to 256.
#' @param decay A number: the penalty on the sum of squared weights. With `NULL` it is the share of
#'   the effort's variance that least squares leaves unexplained on new rows, estimated from the
#'   training rows by generalised cross-validation.
#' @param max_iterations A whole number of L-BFGS steps.
#' @param components A whole number of components.
#' @param p_enter,p_remove Numbers between 0 and 1, with `p_enter` no more than `p_remove`.
#' @param learner A learner, as a name or a specification.
#' @return A specification, of class `softcast_learner`.
#' @family methods
#' @examples
#' learner_abe0(k = 3)
#'
#' # A power law: least squares on the logs of the predictors and of the effort.
#' method_grid("log", list(power_law = learner_log_effort("lreg")))
#' @name learners
NULL

#' @rdname learners
#' @export
learner_abe0 <- function(k = 1, normalise = TRUE, ties = c("all", "first"),
                         summary = c("median", "mean")) {
  args <- list(k = check_count(k), normalise = check_flag(normalise),
               ties = check_choice(ties, c("all", "first")),
               summary = check_choice(summary, c("median", "mean")))
  new_learner(sprintf("abe0_%dnn", args$k), "neighbours", args)
}

#' @rdname learners
#' @export
learner_cart <- function(prune = TRUE, min_split = 10, min_leaf = 1, tolerance = 1e-6, folds = 10) {
  args <- list(prune = check_flag(prune), min_split = check_count(min_split, 2),
               min_leaf = check_count(min_leaf), tolerance = check_number(tolerance, 0, 1),
               folds = check_count(folds, 2, 100))
  new_learner(if (prune) "cart_yes" else "cart_no", "cart", args)
}

#' @rdname learners
#' @export
learner_nnet <- function(hidden = 4, decay = NULL, max_iterations = 100) {
  args <- list(hidden = check_count(hidden, max = 256),
               decay = if (!is.null(decay)) check_number(decay, 0, 1e6),
               max_iterations = check_count(max_iterations))
  new_learner("nnet", "network", args)
}

#' @rdname learners
#' @export
learner_pcr <- function(components = 2) {
  new_learner("pcr", args = list(components = check_count(components)))
}

#' @rdname learners
#' @export
learner_plsr <- function(components = 2) {
  new_learner("plsr", args = list(components = check_count(components)))
}

#' @rdname learners
#' @export
learner_swreg <- function(p_enter = 0.05, p_remove = 0.1) {
  args <- stepwise_args(p_enter, p_remove)
  new_learner("swreg", "stepwise", args)
}

#' @rdname learners
#' @export
learner_log_effort <- function(learner) {
  learner <- as_spec(learner, "learner")
  new_learner(paste0(learner$name, "_on_log"), "log_effort", parts = list(learner))
}

# Worker threads may not call R's distributions, so they get critical values of F instead.
stepwise_args <- function(p_enter, p_remove, call = caller_env()) {
  p_enter <- check_probability(p_enter, call = call)
  p_remove <- check_number(p_remove, p_enter, 1, call = call)
  critical_f <- function(p) stats::qt(p / 2, c(1:1000, Inf))^2
  list(p_enter = p_enter, p_remove = p_remove, f_enter = critical_f(p_enter),
       f_remove = critical_f(p_remove))
}
