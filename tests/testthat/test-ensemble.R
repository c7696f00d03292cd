always <- function(value) {
  learner_custom(function(x, y) value, function(model, x) rep(model, nrow(x)), format(value))
}
failing <- learner_custom(function(x, y) stop("no luck"), name = "failing")

test_that("members are combined by mean, median and rank", {
  members <- lapply(c(100, 10, 13, 20), always)
  combined <- function(...) predict_with(learner_ensemble(members, ...), 1:8, rep(10, 8), 3)
  expect_equal(combined("mean"), 143 / 4)
  expect_equal(combined("median"), 16.5)
  expect_equal(combined("rank"), (4 * 10 + 3 * 13 + 2 * 20 + 100) / 10)
  expect_equal(combined("mean", top = 2), 11.5)
  expect_equal(combined("median", top = 3), 13)
  expect_equal(combined("rank", top = 2), 11)
})

test_that("an ensemble's predictions are those of its members on the same splits", {
  task <- random_task(20, 3, 1)
  members <- c("atlm", "log_lreg", "abe0_5nn")
  alone <- matrix(run_experiment(task, members)$predicted, 20)
  expect_equal(run_experiment(task, learner_ensemble(members))$predicted, rowMeans(alone))
  expect_equal(run_experiment(task, learner_ensemble(members, "median"))$predicted,
               apply(alone, 1, median))
})

test_that("with as many folds as rows, members rank as in a leave-one-out run", {
  members <- c("mean", "atlm", "log_lreg", "abe0_1nn", "cart_no", "lp4ee")
  for (seed in 1:4) {
    task <- random_task(25, 3, seed)
    errors <- effort_metrics(run_experiment(task, members))
    kept <- tidy(fit_method(task, learner_ensemble(members, "rank", folds = 25)))
    expect_identical(kept$method, errors$method[order(errors$mar)])
    expect_equal(kept$weight, 6:1 / 21)
  }
})

test_that("tuning finds the best setting, not the one that remembers its training rows", {
  noise <- withr::with_seed(1, task_of(runif(80), 10 + rnorm(80)))
  tuned <- learner_tune(learner_abe0, k = c(1, 25), summary = "mean")
  expect_identical(tidy(fit_method(noise, tuned, seed = 1))$method, 'k = 25, summary = "mean"')
  smooth <- task_of(1:80, (1:80)^2)
  expect_identical(tidy(fit_method(smooth, tuned, seed = 1))$method, 'k = 1, summary = "mean"')
})

test_that("defect learners are chosen by AUC and keep their threshold", {
  task <- contract_task("defect")
  members <- c("manual_up", "majority", "manual_down")
  best <- fit_method(task, learner_ensemble(members, top = 1), seed = 1)
  expect_identical(tidy(best)$method, "manual_down")
  expect_identical(predict(best), predict(fit_method(task, "manual_down")))
  score <- function(method) predict(fit_method(task, method))$score
  expect_equal(score(learner_ensemble(c("logistic", "naive_bayes"))),
               (score("logistic") + score("naive_bayes")) / 2)
})

test_that("ensembles keep the contract", {
  for (method in list(learner_ensemble(list("atlm", "nnet", always(5)), "rank", top = 2, folds = 3),
                      learner_ensemble(c("smote_knn", "logistic", "random"), "median", 2, 3))) {
    expect_true(all(check_method(method)$passed))
  }
})

test_that("a failing member is left out of a choice, and fails a fixed ensemble", {
  task <- random_task(10, 2, 1)
  fit <- fit_method(task, learner_ensemble(list(failing, "mean"), top = 1))
  expect_identical(tidy(fit)$method, "mean")
  expect_match(fit$notes, "'failing' failed in validation .*no luck")
  expect_error(fit_method(task, learner_ensemble(list(failing, "mean"))), "member 'failing'",
               class = "softcast_error_fit")
  expect_error(fit_method(task, learner_ensemble(list(failing, always(Inf)), top = 1)),
               "no member is left", class = "softcast_error_fit")
  infinite <- fit_method(task, learner_ensemble(list("mean", "median", always(Inf)), "median"))
  expect_match(predict(infinite)$reason, "not a finite number")
})

test_that("bad arguments are named", {
  refused <- function(call, pattern) expect_error(call, pattern, class = "softcast_error")
  refused(learner_ensemble(), "methods")
  refused(learner_ensemble("atlm", "mode"), "combine")
  refused(learner_ensemble(c("atlm", "lreg"), top = 3), "top")
  refused(learner_ensemble("atlm", folds = 1), "folds")
  refused(learner_ensemble(c("atlm", "logistic")), "mixes")
  refused(learner_ensemble(c("manual_down", "logistic")), "module\\s+sizes")
  refused(learner_tune("abe0_1nn", k = 1), "learner")
  refused(learner_tune(learner_abe0, 1:3), "name each parameter")
  refused(learner_tune(learner_abe0, k = 0:1), "k = 0")
  refused(learner_tune(learner_abe0, k = 1:2000), "limit")
  refused(learner_tune(function(k) k, k = 1), "specification")
})
