test_that("the three definitions match a worked example", {
  x <- data.frame(row = 1:2, iteration = c(1, 1, 2, 2), actual = c(10, 30),
                  predicted = c(12, 20, 16, 32), full_fit = c(11, 29))
  both <- function(definition) unlist(bias_variance(x, definition)[c("bias", "variance")])
  expect_equal(both("per_project"), c(bias = 16, variance = 20))
  expect_equal(both("pooled"), c(bias = 100, variance = 56))
  expect_equal(both("full_fit"), c(bias = 29, variance = 56))
  expect_error(bias_variance(x[-5], "full_fit"), class = "softcast_error_column")
  expect_equal(bias_variance(x[c(1, 2, 4, 3), -1]), bias_variance(x))
  expect_warning(bias_variance(transform(x[-1], actual = 10)), class = "softcast_warning_pairing")
})

test_that("per project, bias and variance add up to the squared error, even with unequal repeats", {
  x <- noisy_predictions(samplers = c(loo = 1, "3way" = 4))
  x <- x[order(x$predicted)[-(1:50)], ]
  result <- bias_variance(x)
  expect_equal(result$bias + result$variance, effort_metrics(x)$rmse^2)
  expect_identical(result$variance[result$sampler == "loo"], c(0, 0, 0))
})

test_that("a failed fit makes only its own group undefined", {
  x <- noisy_predictions(samplers = c(loo = 1, "3way" = 2))
  x$predicted[4] <- NA
  result <- bias_variance(x, "pooled")
  expect_equal(which(is.na(result$bias)), 1)
  expect_equal(result$reason[1], "no prediction in row 4")
  expect_equal(unlist(sampler_ties(x)[c("n_methods", "n_failed")]), c(n_methods = 2, n_failed = 1))
})

test_that("Mann-Whitney p-values agree with wilcox.test", {
  withr::local_seed(2)
  for (case in list(c(8, 12, 9), c(30, 300, 9), c(20, 20, 0), c(60, 70, 1))) {
    a <- round(rnorm(case[1]), case[3])
    b <- round(rnorm(case[2], 0.4), case[3])
    test <- engine_rank_sums(c(a, b), rep(1:2, case[1:2]), 2, 1L, 2L)
    expect_equal(rank_sum_p(test$statistic, test$tie_term, case[1], case[2]),
                 wilcox.test(a, b, exact = case[1] == 8)$p.value)
  }
})

test_that("ties are the share of methods that the test cannot separate", {
  x <- noisy_predictions(stats::setNames(1:12 / 6, letters[1:12]),
                         samplers = c("10way" = 3, "3way" = 3, loo = 1))
  terms <- function(method, sampler) {
    p <- x$predicted[x$method == method & x$sampler == sampler]
    (p - mean(p))^2
  }
  p <- vapply(letters[1:12], function(m) wilcox.test(terms(m, "loo"), terms(m, "3way"))$p.value, 0)
  ties <- sampler_ties(x)
  expect_equal(paste(ties$sampler_a, ties$sampler_b), c("loo 3way", "loo 10way", "3way 10way"))
  expect_equal(ties$variance_tie_pct[1], 100 * mean(p >= 0.05))
  expect_lt(ties$variance_tie_pct[1], 100)
  expect_error(sampler_ties(x[x$sampler == "loo", ]), class = "softcast_error_samplers")
})

test_that("identical repeats have exactly no variance, and tie with leave-one-out", {
  once <- noisy_predictions()
  x <- rbind(once, transform(once[rep(seq_len(nrow(once)), 10), ], sampler = "30way"))
  expect_equal(sampler_ties(x, "per_project")$variance_tie_pct, 100)
})

test_that("the study's figures draw, zero variance included", {
  skip_on_cran()
  x <- noisy_predictions(datasets = c("a", "b"), samplers = c(loo = 1, "3way" = 2))
  expect_draws(autoplot(bias_variance(x)))
  expect_draws(autoplot(bias_variance(x[x$sampler == "loo", ])))
  expect_draws(autoplot(bias_variance(x), type = "quartiles"))
  expect_draws(autoplot(sampler_ties(x)))
})
