published <- function(name) {
  utils::read.csv(system.file("reference", paste0(name, ".csv"), package = "softcast"))
}

test_that("the study reproduces the published bias, variance and ties, with no failed fit", {
  skip_without_data()
  quartiles <- published("bias-variance-quartiles")
  tasks <- effort_tasks(unique(quartiles$dataset), columns = "published")
  x <- run_experiment(tasks, method_grid(), study_samplers(), seed = 1)
  expect_true(all(is.finite(x$predicted)))

  medians <- aggregate(cbind(bias, variance) ~ dataset + sampler, bias_variance(x, "pooled"),
                       function(values) median(log(values)))
  gaps <- function(quantity) {
    cells <- merge(quartiles[quartiles$quantity == quantity, ], medians)
    expect_equal(nrow(cells), 19 * 3)
    abs(cells[[quantity]] - cells$median)
  }
  expect_lte(max(gaps("bias")), 0.15)
  expect_gte(mean(gaps("variance") <= 0.5), 0.8)

  ties <- merge(published("bias-variance-ties"), sampler_ties(x),
                by = c("dataset", "sampler_a", "sampler_b"))
  expect_equal(nrow(ties), 19 * 3)
  expect_gte(cor(ties$bias_tie_pct.x, ties$bias_tie_pct.y), 0.8)
  expect_gte(cor(ties$variance_tie_pct.x, ties$variance_tie_pct.y), 0.8)
})

test_that("leave-one-out PRED(25) is within one project of the published values", {
  skip_without_data()
  theirs <- published("loo-pred25")
  tasks <- effort_tasks(theirs$dataset, columns = "published")
  methods <- list(norm_cart = method_grid("norm", "cart_no"),
                  log_1nn = method_grid(prep_log(zero = "zero"), learner_abe0(normalise = FALSE)))
  for (name in names(methods)) {
    ours <- effort_metrics(run_experiment(tasks, methods[[name]]))
    # The published percentages are whole numbers, so in china one stands for several counts.
    off <- mapply(function(n, pred25, percent) {
      min(abs(which(abs(100 * seq_len(n) / n - percent) <= 0.5) - round(n * pred25)))
    }, ours$n, ours$pred25, theirs[[name]])
    expect_lte(max(off), 1, label = name)
  }
})
