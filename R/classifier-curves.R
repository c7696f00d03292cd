#' ROC, precision-recall and effort curves
#'
#' `classifier_curves()` traces what is found as the threshold on the score falls. `roc_dominance()`
#' says for each pair of methods whether one ROC curve is nowhere below the other. If the curves
#' cross, the better method depends on what a miss and a false alarm cost, and AUC cannot settle it.
#'
#' Each curve pools its group's folds and repeats, so its area can differ a little from the averaged
#' AUC of [classifier_metrics()].
#'
#' @param x A data frame with the columns `actual` and `score`, as for [classifier_metrics()]. The
#'   effort curve also needs `size`, and `roc_dominance()` needs `method`.
#' @param type `"roc"`, `"pr"` (precision against recall) or `"effort"` (recall against the share of
#'   lines read).
#' @param na_rm `TRUE` to leave out rows with a missing value, which are otherwise an error.
#' @inheritParams classifier_metrics
#' @return `classifier_curves()` gives a tibble with a row for each group and distinct score: the
#'   grouping columns, `positive`, `type`, `threshold` (the lowest score flagged), `recall`,
#'   and either `false_alarm` and `precision`, or `lines`.
#'
#'   `roc_dominance()` gives a row for each pair: `method_a`, `method_b`, `relation`
#'   (`"a dominates"`, `"b dominates"`, `"cross"` or `"identical"`), the number of `crossings`, the
#'   false alarm rate at the `first_crossing`, the method that `leads_first`, and `reason`.
#' @family classifier measures
#' @export
#' @examples
#' two <- data.frame(
#'   method = rep(c("bold", "steady"), each = 6),
#'   actual = c(1, 1, 1, 0, 0, 0),
#'   score = c(6, 5, 1, 4, 3, 2, 5, 4, 3, 6, 2, 1)
#' )
#' autoplot(classifier_curves(two))
#' roc_dominance(two)
classifier_curves <- function(x, positive = NULL, ..., type = c("roc", "pr", "effort"),
                              by = c("dataset", "method", "sampler"), na_rm = FALSE) {
  rlang::check_dots_empty()
  type <- check_choice(type, c("roc", "pr", "effort"))
  used <- c("score", if (type == "effort") "size")
  input <- read_classified(x, positive, by, used, used)
  check_complete_rows(input, used, na_rm)
  cuts <- if (type == "effort") {
    engine_inspection_cuts(input$actual, input$score, input$size, input$groups)
  } else {
    engine_score_cuts(input$actual, input$score, input$groups)
  }
  cuts$threshold[is.na(cuts$threshold)] <- Inf
  grouped_result(input$groups$keys[cuts$part, ], c(list(type = type), cuts[-1]),
                 "classifier_curves")
}

check_complete_rows <- function(input, used, na_rm, call = caller_env()) {
  if (check_flag(na_rm, call = call)) return(invisible())
  gaps <- which(Reduce(`|`, lapply(input[used], is.na), input$actual == 2))
  if (length(gaps) > 0) {
    abort_softcast(c(
      "{.arg x} has no {.or {.field {c('actual', used)}}} in row {gaps[1]}.",
      i = "Set {.code na_rm = TRUE} to leave such rows out."
    ), "missing", call = call)
  }
}

#' @rdname classifier_curves
#' @export
roc_dominance <- function(x, positive = NULL, ..., by = c("dataset", "sampler"), na_rm = FALSE) {
  rlang::check_dots_empty()
  input <- read_classified(x, positive, c(by, "method"), "score", c("score", "method"))
  check_complete_rows(input, "score", na_rm)
  pairs <- pair_methods(input$groups$keys)
  cuts <- engine_score_cuts(input$actual, input$score, input$groups)
  # Turned by 45 degrees, a ROC curve has no vertical steps.
  along <- split(cuts$false_alarm + cuts$recall, cuts$part)
  height <- split(cuts$recall - cuts$false_alarm, cuts$part)
  found <- Map(function(a, b) cross_curves(along[c(a, b)], height[c(a, b)]), pairs$a, pairs$b)
  found <- do.call(rbind, found)
  relation <- c("b dominates", "identical", "a dominates")[found[, "lead"] + 2]
  grouped_result(pairs$keys, list(
    relation = replace(relation, which(found[, "crossings"] > 0), "cross"),
    crossings = as.integer(found[, "crossings"]), first_crossing = unname(found[, "first"]),
    leads_first = unname(ifelse(found[, "lead"] > 0, pairs$keys$method_a,
                                ifelse(found[, "lead"] < 0, pairs$keys$method_b, NA_character_))),
    reason = ifelse(is.na(relation), "a ROC curve needs both classes", NA_character_)
  ), "roc_dominance")
}

cross_curves <- function(along, height) {
  if (anyNA(along, recursive = TRUE)) return(c(lead = NA_real_, crossings = NA, first = NA))
  knots <- sort(unique(unlist(along, use.names = FALSE)))
  heights <- Map(function(x, y) stats::approx(x, y, knots, ties = "ordered")$y, along, height)
  gap <- heights[[1]] - heights[[2]]
  apart <- which(abs(gap) > 1e-12)
  turns <- apart[which(diff(sign(gap[apart])) != 0)]
  ends <- turns[1] + 0:1
  share <- gap[ends[1]] / (gap[ends[1]] - gap[ends[2]])
  false_alarm <- (knots[ends] - heights[[1]][ends]) / 2
  c(lead = c(sign(gap[apart]), 0)[1], crossings = length(turns),
    first = false_alarm[1] + share * diff(false_alarm))
}

# Every two rows of `keys` that differ only in `method`: their numbers `a` and `b`, and their keys.
pair_methods <- function(keys, call = caller_env()) {
  shared <- setdiff(names(keys), "method")
  blocks <- split(seq_len(nrow(keys)), group_rows(keys, shared)$id)
  blocks <- blocks[lengths(blocks) > 1]
  if (length(blocks) == 0) {
    abort_softcast("{.arg x} needs predictions of the same cases by at least two methods.",
                   "methods", call = call)
  }
  method <- as.character(keys$method)
  pairs <- do.call(cbind, lapply(blocks, utils::combn, 2))
  list(a = pairs[1, ], b = pairs[2, ], keys = c(
    keys[pairs[1, ], shared], list(method_a = method[pairs[1, ]], method_b = method[pairs[2, ]])
  ))
}
