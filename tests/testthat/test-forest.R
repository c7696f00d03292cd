test_that("each split is the best cut of the rows that were drawn", {
  # With few distinct rows and many copies, any bootstrap sample holds them all.
  projects <- data.frame(a = rep(1:6, 200), b = rep(c(2, 9, 4), 400))
  projects$effort <- c(10, 12, 11, 100, 103, 140)[projects$a]
  task <- effort_task(effort ~ a + b, projects, check = FALSE)
  fit <- fit_method(task, learner_random_forest(20, mtry = 2), seed = 1)
  expect_equal(predict(fit)$predicted, projects$effort)
  for (tree in fit$model$parts) expect_equal(c(tree$column[1], tree$cut[1]), c(0, 3.5))
  expect_gt(tidy(fit)$importance[1], 0.95)
  expect_equal(sum(tidy(fit)$importance), 1)
})

test_that("cuts are found among many thousands of distinct values", {
  withr::local_seed(1)
  modules <- data.frame(x = sample(10000))
  task <- defect_task(buggy ~ x, transform(modules, buggy = x > 9000), check = FALSE)
  fit <- fit_method(task, learner_random_forest(5), seed = 1)
  for (tree in fit$model$parts) {
    expect_equal(tree$value[-1], c(0, 1))
    expect_lt(abs(tree$cut[1] - 9000.5), 6)
  }
})

test_that("a forest depends on its seed, and not on threads or units", {
  task <- effort_task(mpg ~ ., mtcars, check = FALSE)
  predictions <- function(task, ...) {
    predict(fit_method(task, learner_random_forest(50), ...))$predicted
  }
  one <- predictions(task, seed = 1, threads = 1)
  expect_identical(predictions(task, seed = 1, threads = 2), one)
  expect_false(identical(predictions(task, seed = 2), one))
  tiny <- effort_task(mpg ~ ., transform(mtcars, mpg = mpg * 1e-9), check = FALSE)
  expect_equal(predictions(tiny, seed = 1) * 1e9, one)
})

test_that("the forest predicts as ranger does", {
  skip_if_not_installed("ranger")
  withr::local_seed(2)
  modules <- simulated_modules(600)[c("lines", "churn", "buggy")]
  new <- simulated_modules(300)
  theirs <- ranger::ranger(factor(buggy) ~ ., modules, probability = TRUE, num.threads = 1)
  expected <- predict(theirs, new, num.threads = 1)$predictions[, "TRUE"]
  expect_lt(mean(abs(scores_of(defect_task(buggy ~ ., modules), "random_forest", new) - expected)),
            0.02)
  theirs <- ranger::ranger(mpg ~ ., mtcars, num.trees = 2000, min.node.size = 4, num.threads = 1)
  ours <- fit_method(effort_task(mpg ~ ., mtcars, check = FALSE), learner_random_forest(2000),
                     seed = 1)
  expect_equal(predict(ours)$predicted, predict(theirs, mtcars, num.threads = 1)$predictions,
               tolerance = 0.01)
})

test_that("the forest's parameters are checked", {
  expect_error(learner_random_forest(0), "trees")
  expect_error(learner_random_forest(mtry = 0.5), "mtry")
  fit <- fit_method(effort_task(mpg ~ wt, mtcars), learner_random_forest(2, mtry = 5))
  expect_match(fit$notes, "mtry")
})
