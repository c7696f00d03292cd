# Percentile intervals for the methods' mean ranks. `ranks` is a matrix of families by methods.
bootstrap_ranks <- function(blocks, family, ranks, settings) {
  if (settings$resamples == 0) return(list())
  draws <- if (nrow(ranks) >= 5) {
    ranks <- ranks[order(unique(family), method = "radix"), , drop = FALSE]
    t(resampled(nrow(ranks), settings, "families", function(at) {
      colMeans(ranks[at, , drop = FALSE])
    }))
  } else {
    weight <- 1 / c(table(family)[family]) / nrow(ranks)
    Reduce(`+`, Map(function(block, w) w * resample_projects(block, settings), blocks, weight))
  }
  tail <- (1 - settings$level) / 2
  limits <- apply(draws, 2, stats::quantile, c(tail, 1 - tail), type = 1, names = FALSE)
  list(rank_low = limits[1, ], rank_high = limits[2, ])
}

# A matrix of resamples by methods. A data set gets the same resamples for each measure and sampler.
resample_projects <- function(block, settings) {
  losses <- project_losses(block)
  middle <- block$measure %in% c("mdar", "mdmre")
  key <- paste("projects", block$cell$lines[["dataset"]][1])
  t(resampled(nrow(losses), settings, key, function(at) {
    drawn <- losses[at, , drop = FALSE]
    rank_losses(if (middle) apply(drawn, 2, stats::median) else colMeans(drawn))
  }))
}

# Applies `f` to each bootstrap sample of 1 to n, and binds the results as columns.
resampled <- function(n, settings, key, f) {
  do.call(cbind, lapply(seq_len(settings$resamples), function(i) {
    f(ceiling(n * engine_keyed_uniforms(n, settings$seed, paste(key, i))))
  }))
}
