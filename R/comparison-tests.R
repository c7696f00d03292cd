# The tests between pairs of methods. Each gives, for the pairs `a` and `b` (column numbers), the
# `p_value` and the `lead`, which is positive where the test favours `a`.

tests_within_datasets <- c("corrected", "wilcoxon", "t", "corrected_t")
tests_across_datasets <- c("friedman", "wilcoxon_datasets")

# Each project is a test case once and a training case for the others, so two projects' errors
# move together. That can double the variance of their mean. Nadeau and Bengio's correction gives
# the same factor for leave-one-out.
shared_training_inflation <- 2

all_pairs <- function(methods) {
  later <- rev(seq_len(methods) - 1L)
  list(a = rep(seq_len(methods), later), b = sequence(later, seq_len(methods) + 1L))
}

test_block <- function(block, pairs, test, call = caller_env()) {
  if (test == "corrected_t") {
    losses <- split_losses(block, call)
    return(paired_t(losses, pairs, 1 + nrow(losses) * attr(losses, "test_share")))
  }
  if (test == "wilcoxon" && block$type == "defect") {
    abort_softcast(c("The signed-rank test needs each project's error, which classifiers lack.",
                     i = "Use the default {.arg test}, or {.val wilcoxon_datasets}."),
                   "argument", call = call)
  }
  inflation <- if (test == "corrected") shared_training_inflation else 1
  paired <- if (test == "t" || block$type == "defect") paired_t else paired_wilcoxon
  paired(project_losses(block), pairs, inflation)
}

paired_t <- function(losses, pairs, inflation = 1) {
  n <- nrow(losses)
  test <- engine_paired_statistics(losses, pairs$a, pairs$b)
  statistic <- ifelse(test$nonzero == 0, 0, test$mean / sqrt(inflation * test$variance / n))
  list(p_value = 2 * stats::pt(-abs(statistic), max(n - 1, 1)), lead = -test$mean, losses = losses)
}

paired_wilcoxon <- function(losses, pairs, inflation = 1) {
  test <- engine_paired_statistics(losses, pairs$a, pairs$b)
  list(p_value = signed_rank_p(test, nrow(losses), inflation),
       lead = test$nonzero * (test$nonzero + 1) / 4 - test$statistic, losses = losses)
}

# One test of all `blocks`, with each family of data sets as one observation. `loss` summarises it.
test_across <- function(blocks, family, pairs, test, alpha, call = caller_env()) {
  check_enough_families(family, call)
  if (test == "wilcoxon_datasets") {
    if (length(unique(vapply(blocks, `[[`, "", "measure"))) > 1) {
      abort_softcast(c("{.val wilcoxon_datasets} takes one measure at a time.",
                       i = "Add {.code by = \"measure\"}."), "argument", call = call)
    }
    losses <- family_means(block_matrix(blocks, function(block) block$unitless), family)
    return(c(paired_wilcoxon(losses, pairs), list(loss = unname(colMeans(losses)))))
  }
  ranks <- family_ranks(block_matrix(blocks, function(block) rank_losses(block$loss)), family)
  nemenyi(ranks, pairs, alpha)
}

check_enough_families <- function(family, call) {
  if (length(unique(family)) > 1) return(invisible())
  abort_softcast(c(
    "A test across data sets needs at least two that are independent.",
    i = "Subsets and releases of one data set count as one: see {.arg families}.",
    i = "For a single data set, use the default {.arg test}."
  ), "blocks", call = call)
}

nemenyi <- function(ranks, pairs, alpha) {
  k <- max(ncol(ranks), 2)
  mean_rank <- colMeans(ranks)
  lead <- mean_rank[pairs$b] - mean_rank[pairs$a]
  unit <- sqrt(k * (k + 1) / (12 * nrow(ranks)))
  omnibus <- friedman(ranks)
  list(
    p_value = stats::ptukey(abs(lead) / unit, k, Inf, lower.tail = FALSE),
    lead = lead * (omnibus$friedman_p < alpha), loss = mean_rank, losses = ranks,
    details = c(omnibus, list(critical_difference = stats::qtukey(1 - alpha, k, Inf) * unit))
  )
}

# The two statistics are as Demsar gives them; the p-value also corrects for ties.
friedman <- function(ranks) {
  n <- nrow(ranks)
  k <- ncol(ranks)
  centred <- ranks - (k + 1) / 2
  between <- sum(colSums(centred)^2)
  chi_square <- 12 * between / (n * k * (k + 1))
  corrected <- if (between == 0) 0 else (k - 1) * between / sum(centred^2)
  list(n_blocks = n, chi_square = chi_square,
       f_statistic = if (between == 0) 0 else (n - 1) * chi_square / (n * (k - 1) - chi_square),
       friedman_p = stats::pchisq(corrected, k - 1, lower.tail = FALSE))
}

# 1 where `a` wins, -1 where it loses. The test and the measure must agree on the winner, and a
# method without a measure loses to any method with one.
pair_outcomes <- function(result, p_value, loss, pairs, alpha) {
  position <- rank_losses(loss)
  better <- sign(position[pairs$b] - position[pairs$a])
  separated <- !is.na(p_value) & p_value < alpha & sign(result$lead) == better
  better * (separated | is.na(loss[pairs$a]) | is.na(loss[pairs$b]))
}

# The share of pairs of observations in which `a` has the lower loss, less that in which `b` has.
cliffs_delta <- function(losses, pairs) {
  if (length(losses) == 0) return(rep(NA_real_, length(pairs$a)))
  test <- engine_rank_sums(signif(c(losses), 10), c(col(losses)), ncol(losses), pairs$a, pairs$b)
  1 - 2 * test$statistic / nrow(losses)^2
}

# Scott-Knott ESD: each column's group, from 1 for the lowest mean. Columns with gaps come last.
scott_knott <- function(losses) {
  means <- signif(colMeans(losses), 10)
  variances <- apply(losses, 2, stats::var)
  partition <- function(members) {
    ends <- members[c(1, length(members))]
    gap <- diff(means[ends])
    if (gap == 0 || gap < 0.2 * sqrt(mean(variances[ends]))) return(list(members))
    sums <- cumsum(means[members] - mean(means[members]))
    left <- seq_len(length(members) - 1)
    cut <- seq_len(which.max(signif(sums[left]^2 * (1 / left + 1 / rev(left)), 10)))
    c(partition(members[cut]), partition(members[-cut]))
  }
  defined <- order(means, na.last = NA)
  groups <- if (length(defined) > 0) partition(defined)
  replace(rep(length(groups) + 1L, ncol(losses)), unlist(groups),
          rep(seq_along(groups), lengths(groups)))
}

# Groups within each block, from its splits; then, if there are several families, groups of those.
scott_knott_groups <- function(blocks, family, call = caller_env()) {
  groups <- block_matrix(blocks, function(block) {
    losses <- if (has_splits(block) || block$type == "defect") {
      split_losses(block, call)
    } else {
      project_losses(block)
    }
    if (all(is.na(block$loss))) return(rep(1L, length(block$loss)))
    if (nrow(losses) < 2) {
      abort_softcast(c("Scott-Knott needs {.val {block$measure}} for at least two splits.",
                       i = "Use repeated k-fold, or the default {.arg test}."), "blocks",
                     call = call)
    }
    scott_knott(losses)
  })
  means <- unname(family_means(groups, family))
  if (nrow(means) > 1) scott_knott(means) else vctrs::vec_rank(c(means), ties = "dense")
}

has_splits <- function(block) {
  lines <- block$cell$lines
  "fold" %in% names(lines) && max(split_ids(lines)) > 1
}
