test_that("the talk's statements about the 600 results are checked", {
  skip_without_data()
  mcc <- load_dataset("published_results")$MCC
  expect_equal(c(sum(mcc < 0), sum(mcc > 0.7), sum(mcc < 0.1), sum(mcc < 0.2)), c(26, 18, 60, 152))
  expect_equal(round(sort(mcc)[1:3], 2), c(-0.5, -0.47, -0.31))
  expect_equal(signif(1e9 * max(mcc[mcc < 0]), 3), -2.66)
  expect_equal(tabulate(findInterval(mcc, -6:10 / 10)),
               c(1, 1, 1, 1, 4, 18, 34, 92, 142, 136, 88, 50, 14, 12, 4, 2))
})

test_that("recovered values equal those of the meta-analysis", {
  skip_without_data()
  recovered <- recover_confusion(
    precision = c(0.682, rep(NA, 6)), accuracy = c(0.641, 0.33, 0.57, 0.64, 0.67, 0.8, 0.8),
    specificity = c(NA, 0.5, 0.8, 0.8, 0.75, 1, 1), recall = c(0.621, 0, 0, 0.25, 0.5, 0.67, 0.67)
  )
  expect_lt(max(abs(recovered$mcc - load_dataset("published_results")$MCC[c(349, 238:243)])), 1e-8)
})

test_that("few of the public sets have under 10% positives, and size alone beats chance", {
  skip_without_data()
  by_size <- vctrs::vec_rbind(!!!unname(lapply(defect_tasks(), function(task) {
    size <- task$data[[task$size]]
    data.frame(dataset = task$name, actual = task$y, predicted = size > median(size))
  })))
  result <- classifier_metrics(by_size)
  java <- grepl("-", result$dataset)
  expect_equal(c(table(java[result$prevalence < 0.1])), c("FALSE" = 3, "TRUE" = 3))
  expect_equal(round(c(median(result$mcc[!java]), median(result$mcc[java])), 3), c(0.201, 0.279))
  expect_equal(with(result[java, ], sum(all_positive_f1 > f1)), 7)
})
