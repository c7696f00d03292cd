#' Measures of a classifier's predictions
#'
#' Scores a table of two-class predictions from [run_experiment()] or from any other tool.
#'
#' # Cross-validation
#'
#' Counts are pooled over folds and repeats, since averaging F or MCC over folds is biased when
#' positives are rare. Measures of the scores are averaged over folds, since scores from different
#' fits need not be comparable. Folds that hold one class have no such measures: they are left out
#' and counted in `folds_undefined`. [combine_folds()] shows all the alternatives.
#'
#' Under leave-one-out every fold holds one class, so the scores are pooled, with a message. Pooled
#' AUC is then biased downwards: holding out a positive makes positives rarer in training, and a
#' model that only learns the prevalence gets an AUC of exactly 0. AUC is never flipped.
#'
#' Repeats are not new cases. The interval and the test use `cases`, the number of different rows.
#'
#' # Effort-aware measures
#'
#' Modules are read from the highest score down, at a cost of their `size`; a size of 0 costs
#' nothing. To rank by predicted defect density, divide the score by the size beforehand. Defective
#' modules are counted, not defects. Modules with equal scores are read in no particular order:
#' each measure takes their average, so row order never matters.
#'
#' @param x A data frame with the column `actual` and one or both of `predicted` and `score` (higher
#'   for the positive class). Classes may be logical, 0 and 1, text or factors. Defect counts are
#'   refused: use `actual > 0`. `size`, `iteration`, `fold` and `row` are used where present.
#' @param positive The label of the positive class. It can be left out for `TRUE`, for 1, and for
#'   tables from [run_experiment()].
#' @param ... Must be empty, so that the later arguments are named.
#' @param by A character vector of the columns to group by, or `NULL`. Add `"iteration"` and
#'   `"fold"` for a row for each fold.
#' @param measure A character vector of the result's columns that are wanted, or `NULL` for all.
#'   Naming them saves the work of the others.
#' @param scores How measures of the scores combine folds: `"averaged"`, `"pooled"` (within each
#'   repeat), or `"auto"`, which pools only if no fold has both classes.
#' @param threshold A number: scores above it count as positive, in place of `predicted`. If
#'   there is no `predicted` and the scores lie between 0 and 1, it defaults to 0.5.
#' @param na_rm `TRUE` to judge a group on the predictions that it has. By default a missing class
#'   or prediction makes the group's measures `NA`. Either way `reason` counts them.
#' @inheritParams confusion_metrics
#' @return A tibble with a row for each group: the grouping columns, `positive`, the columns of
#'   [confusion_metrics()], and these, which are `NA` if `score` or `size` is needed and absent:
#'
#'   | Column | Meaning | Chance |
#'   |---|---|---|
#'   | `auc` | Area under the ROC curve | 0.5 |
#'   | `average_precision` | Area under the precision-recall curve, in steps | `prevalence` |
#'   | `pr_auc` | The same by trapezoids, which flatters tied scores | |
#'   | `popt` | Area under defects found against lines read: 0 at worst, 1 at best | 0.5 |
#'   | `recall20` | Recall among the first modules that fit in 20% of the lines | 0.2 |
#'   | `modules20` | Share of the modules read for `recall20` | 0.2 |
#'   | `ifa` | Clean modules read before the first defective one | |
#'   | `cases` | Number of different cases | |
#'   | `counts_way`, `scores_way` | `"pooled"` or `"averaged"` | |
#'   | `folds`, `folds_undefined` | Sets of scores averaged over, and those with one class | |
#' @family classifier measures
#' @export
#' @examples
#' modules <- data.frame(
#'   actual = c("buggy", "buggy", "clean", "buggy", "clean", "clean", "clean", "clean"),
#'   score = c(0.9, 0.8, 0.7, 0.4, 0.3, 0.3, 0.2, 0.1),
#'   size = c(40, 120, 300, 80, 60, 200, 30, 20)
#' )
#' classifier_metrics(modules, "buggy", measure = c("f1", "mcc", "auc", "popt", "verdict"))
classifier_metrics <- function(x, positive = NULL, ..., by = c("dataset", "method", "sampler"),
                               measure = NULL, scores = c("auto", "averaged", "pooled"),
                               threshold = NULL, beta = 1, level = 0.95, na_rm = FALSE) {
  rlang::check_dots_empty()
  every <- classifier_columns()
  wanted <- unique(check_choice(measure %||% every, every, several = TRUE, arg = "measure"))
  scores <- check_choice(scores, c("auto", "averaged", "pooled"))
  check_number(beta, 0, 1e6, open = TRUE)
  check_probability(level)
  check_flag(na_rm)
  needs <- c(predicted = !all(wanted %in% c(score_measures, score_labels)),
             score = any(wanted %in% c(score_measures, score_labels)),
             size = any(wanted %in% inspection_measures))
  input <- read_classified(x, positive, by, names(which(needs)), threshold = threshold)

  result <- list(reason = rep(NA_character_, input$groups$count))
  if (needs[["predicted"]]) result <- measure_counts(input, wanted, beta, level, na_rm)
  if (needs[["score"]]) {
    ranked <- measure_scores(input, wanted, scores, na_rm)
    # Only a measure that was asked for by name is missed when its column is absent.
    if (!is.null(measure)) ranked$reason <- explain_absent_columns(ranked$reason, input, needs)
    ranked$reason <- add_reason(result$reason, !is.na(ranked$reason), ranked$reason)
    result[names(ranked)] <- ranked
  }
  labels <- intersect(c("counts_way", score_labels, "reason"), names(result))
  grouped_result(input$groups$keys, result[union(wanted, labels)], "classifier_metrics")
}

inspection_measures <- c("popt", "recall20", "modules20", "ifa")
score_measures <- c("auc", "average_precision", "pr_auc", inspection_measures)
score_labels <- c("scores_way", "folds", "folds_undefined")

classifier_columns <- function() {
  counted <- names(measure_confusion(list(tp = 1, fp = 1, fn = 1, tn = 1), 4))
  counted <- append(setdiff(counted, "reason"), "auc", match("mcc", counted))
  unique(c(counted, score_measures, "cases", "counts_way", score_labels))
}

measure_counts <- function(input, wanted, beta, level, na_rm) {
  unclassified <- is.null(input$predicted)
  counts <- engine_confusion_counts(input$actual, input$predicted %||% input$actual, input$groups)
  n <- Reduce(`+`, counts[confusion_cells])
  tested <- c("mcc_se", "mcc_conf_low", "mcc_conf_high", "chi_square", "p_value", "verdict",
              "cases")
  cases <- if (any(wanted %in% tested)) count_cases(input, n + counts$missing) else n
  cases <- cases * n / (n + counts$missing)
  void <- unclassified | (counts$missing > 0 & !na_rm)
  result <- measure_confusion(lapply(counts, replace, void, NA), cases, beta, level)
  result$n <- n
  result$reason <- add_reason(result$reason, unclassified,
                              "the scores are not probabilities, so classes need a threshold")
  result$reason <- explain_missing_rows(result$reason, counts$missing, "prediction", na_rm)
  c(result, list(cases = cases, counts_way = rep("pooled", length(n))))
}

explain_missing_rows <- function(reason, missing, what, na_rm) {
  add_reason(reason, missing > 0, sprintf(
    "%.0f %s no class or no %s%s", missing, ifelse(missing == 1, "row has", "rows have"), what,
    if (na_rm) " (left out)" else ""
  ))
}

explain_absent_columns <- function(reason, input, needs) {
  reason <- add_reason(reason, is.null(input$score), "there is no score column")
  add_reason(reason, needs[["size"]] && is.null(input$size), "there is no size column")
}

measure_scores <- function(input, wanted, way, na_rm, sets = score_sets(input, way)) {
  groups <- input$groups$count
  result <- c(
    lapply(rlang::set_names(c(score_measures, "folds", "folds_undefined")),
           function(name) rep(NA_real_, groups)),
    list(scores_way = rep(NA_character_, groups), reason = rep(NA_character_, groups))
  )
  if (is.null(input$score)) return(result)
  values <- engine_score_areas(input$actual, input$score, sets,
                               any(c("average_precision", "pr_auc") %in% wanted))
  if (!is.null(input$size)) {
    values <- c(values, engine_inspection(input$actual, input$score, input$size, sets))
  }
  total <- function(value) c(rowsum(as.double(value), sets$group, na.rm = TRUE))
  missing <- total(values$missing)
  for (name in intersect(score_measures, names(values))) {
    average <- nan_as_na(total(values[[name]]) / total(!is.na(values[[name]])))
    result[[name]] <- replace(average, missing > 0 & !na_rm, NA)
  }
  result$scores_way <- sets$way
  result$folds <- tabulate(sets$group, groups)
  result$folds_undefined <- as.integer(total(is.na(values$auc)))
  result$reason <- add_reason(result$reason, is.na(result$auc) & missing == 0,
                              "AUC needs both classes in one fold")
  result$reason <- explain_missing_rows(result$reason, missing, "score", na_rm)
  if (is.null(input$size)) result else void_unsized(result, input, na_rm)
}

void_unsized <- function(result, input, na_rm) {
  unsized <- tabulate(part_of(input$groups, which(is.na(input$size))), input$groups$count)
  result[inspection_measures] <- lapply(result[inspection_measures], replace, unsized > 0 & !na_rm,
                                        NA)
  result$reason <- add_reason(result$reason, unsized > 0, paste("rows without a size:", unsized))
  result$reason <- add_reason(result$reason, unsized == 0 & is.na(result$popt) & !is.na(result$auc),
                              "the sizes are too often 0 for Popt")
  result
}

# The sets of rows within which scores are compared with each other, as parts. `group` is each
# set's group, and `way` says for each group whether its sets are folds.
score_sets <- function(input, way) {
  x <- input$table
  runs <- union(input$by, run_columns)
  folded <- "fold" %in% setdiff(names(x), input$by)
  averaged <- rep(folded && way != "pooled", input$groups$count)
  sets <- split_parts(x, c(runs, if (averaged[1]) "fold"))
  if (averaged[1] || "fold" %in% input$by) {
    classes <- engine_confusion_counts(input$actual, input$actual, sets)
    mixed <- part_of(input$groups, sets$first)[classes$tp > 0 & classes$tn > 0]
    unmixed <- tabulate(mixed, input$groups$count) == 0
    pool <- folded && way == "auto" && any(unmixed)
    if (all(unmixed) || (folded && any(unmixed))) inform_unmixed_folds(classes, pool)
    if (pool) {
      averaged <- !unmixed
      x$fold[unmixed[part_of(input$groups, seq_len(nrow(x)))]] <- NA
      sets <- split_parts(x, c(runs, "fold"))
    }
  }
  c(sets, list(group = part_of(input$groups, sets$first),
               way = ifelse(averaged, "averaged", "pooled")))
}

inform_unmixed_folds <- function(classes, pooled) {
  # If a class is absent altogether, the folds are not to blame.
  if (sum(classes$tp) == 0 || sum(classes$tn) == 0) return(invisible())
  inform_softcast(c(
    "Where no fold holds both classes, as under leave-one-out, there is no AUC for each fold.",
    i = if (pooled) "Those scores are pooled, which biases AUC downwards; k-way folds avoid this."
  ), "one_class_folds")
}
