# The share of simulated data sets on which compare_methods() separates two methods that see one
# column each, under 5 x 5-fold cross-validation.
claim_rate <- function(make_task, projects, columns, learner, ...) {
  sides <- lapply(columns, function(column) {
    tasks <- Map(function(data, name) {
      make_task(stats::reformulate(column, "effort"), data, name = name, check = FALSE)
    }, projects, as.character(seq_along(projects)))
    transform(run_experiment(tasks, learner, sampler_kfold(5, 5), seed = 1), method = column)
  })
  mean(compare_methods(do.call(rbind, sides), ...)$outcome != "tie")
}

draw_projects <- function(runs, n, drivers) {
  lapply(seq_len(runs), function(seed) {
    simulate_projects(n, drivers, exponent = 0, noise = 0.05, seed = seed)
  })
}

test_that("equally good methods are seldom told apart, and unequal ones are", {
  skip_on_cran()
  expect_lte(claim_rate(effort_task, draw_projects(100, 40, 2), c("driver1", "driver2"),
                        "abe0_1nn"), 0.05)
  expect_gte(claim_rate(effort_task, draw_projects(10, 40, 1), c("driver1", "irrelevant1"),
                        "abe0_1nn"), 0.9)
})

test_that("the same holds for classifiers", {
  skip_on_cran()
  classes <- function(...) lapply(draw_projects(...), transform, effort = effort > 3)
  expect_lte(claim_rate(defect_task, classes(60, 80, 2), c("driver1", "driver2"), "knn"), 0.05)
  expect_gte(claim_rate(defect_task, classes(10, 80, 1), c("driver1", "irrelevant1"), "knn"), 0.9)
})

test_that("a real run ranks the same after a trip through CSV", {
  methods <- method_grid(c("none", "norm", "log"), c("lreg", "abe0_1nn", "cart_no"))
  x <- run_experiment(effort_tasks(c("cocomo81", "finnish"), "published"), methods,
                      list(sampler_loo(), sampler_kfold(3, 2)), seed = 1)
  path <- withr::local_tempfile(fileext = ".csv")
  write.csv(x, path, row.names = FALSE)
  for (test in c("corrected", "friedman", "scott_knott")) {
    expect_equal(rank_methods(read.csv(path), c("sa", "pred25"), test),
                 rank_methods(x, c("sa", "pred25"), test))
  }
})
