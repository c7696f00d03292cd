test_that("a cluster of two workers gives the results of one process, user learners included", {
  skip_if_not_installed("future")
  skip_on_cran()
  folder <- withr::local_tempdir()
  # In a process of its own, so that the user's objects are global, as they are in a script.
  output <- run_in_new_process(c(
    "library(splines)",
    "noise <- 0.5",
    "jitter_by <- function(value) value + noise * runif(1) + sum(ns(1:5, 2))",
    "mine <- learner_custom(function(x, y) jitter_by(mean(y)), function(m, x) rep(m, nrow(x)))",
    "tasks <- list(effort_task(mpg ~ wt + hp, mtcars), effort_task(dist ~ speed, cars))",
    "methods <- method_grid(c('none', 'sfs'), list('nnet', 'cart_yes', mine))",
    "run <- function(...) run_experiment(tasks, methods, sampler_kfold(5, 2), seed = 1, ...)",
    "alone <- run()",
    "future::plan('cluster', workers = 2)",
    "writeLines(format(identical(run(), alone)))",
    sprintf("writeLines(format(identical(run(checkpoint = %s), alone)))", deparse(folder)),
    "process <- learner_custom(function(x, y) Sys.getpid(), function(m, x) rep(m, nrow(x)))",
    "workers <- setdiff(run_experiment(tasks, process)$predicted, Sys.getpid())",
    "writeLines(format(length(workers)))",
    "future::plan('sequential')"
  ))
  expect_identical(output, c("TRUE", "TRUE", "2"))
})
