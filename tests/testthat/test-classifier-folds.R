test_that("each way of combining folds is labelled, with its undefined folds", {
  ways <- combine_folds(folds_of(c(3, 1, 0), c(1, 0, 0), c(0, 2, 3), c(6, 7, 7)))
  expect_equal(rlang::set_names(ways$value, paste(ways$measure, ways$way)), c(
    "f1 pooled" = 0.5714285714, "f1 averaged" = 0.4523809524,
    "f1 mean_precision_recall" = 0.5045045045,
    "f1 averaged_skipping" = 0.6785714286, "f1 mean_precision_recall_skipping" = 0.7567567568,
    "mcc pooled" = 0.4879500365, "mcc averaged" = 0.4369862677,
    "mcc averaged_skipping" = 0.6554794015
  ))
  expect_columns(ways, folds = rep(3, 8), folds_undefined = rep(1, 8))
  expect_drawable(autoplot(ways))
})

test_that("Forman and Scholz's 0.69 and 0.73 are the biased ways, and 0.58 is pooled", {
  fp <- c(0, 1, 13, 5)
  first <- combine_folds(folds_of(c(3, 4, 4, 3), fp, c(0, 0, 0, 1), 376 - c(3, 4, 4, 4) - fp))$value
  expect_equal(round(first[1:5], 6), c(0.583333, 0.692460, 0.733618, 0.692460, 0.733618))
  expect_equal(round(first[6:7], 4), c(0.6244, 0.7233))
  second <- combine_folds(folds_of(c(2, 0, 4, 4), 0, c(2, 4, 0, 0), 372))$value
  expect_equal(round(second[1:5], 6), c(0.769231, 0.666667, 0.681818, 0.888889, 0.909091))
  expect_equal(round(second[6], 4), 0.7890)
})

test_that("AUC is given pooled and averaged", {
  x <- data.frame(fold = c(1, 1, 2, 2), actual = c(1, 0, 1, 0), score = c(3, 2, 9, 8))
  expect_columns(combine_folds(x), value = c(0.75, 1), recommended = c(FALSE, TRUE))
  expect_error(combine_folds(x[-1]), class = "softcast_error_column")
})

test_that("the simulated biases match an independent simulation", {
  bias <- simulate_fold_bias(c(0.01, 0.05), repeats = 20000, seed = 1)
  reference <- c(-0.13, -6.32, -5.04, 11.99, 13.53, -0.04, -0.42, 1.25, -0.41, 1.26,
                 -0.16, -36.37, -35.08, 9.13, 11.35, -0.04, -2.67, -0.53, -1.90, 0.26)
  expect_lt(max(abs(bias$bias_pct - reference) / bias$bias_se_pct), 4)
  expect_lt(max(bias$bias_se_pct), 0.15)
  expect_drawable(autoplot(bias))
})

test_that("the simulation depends on its seed alone, and refuses bad settings", {
  expect_identical(simulate_fold_bias(repeats = 50, seed = 2, threads = 1),
                   simulate_fold_bias(repeats = 50, seed = 2, threads = 2))
  expect_error(simulate_fold_bias(0), "prevalence")
  expect_error(simulate_fold_bias(NA), "prevalence")
  expect_error(simulate_fold_bias(repeats = 1e9), class = "softcast_error_limit")
})
