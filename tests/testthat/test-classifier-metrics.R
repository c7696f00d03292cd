auc_of <- function(actual, score, ...) classifier_metrics(data.frame(actual, score, ...))$auc

test_that("MCC and AUC do not overflow", {
  expect_equal(confusion_metrics(c(200L, 60000L), c(50L, 20000L), c(40L, 10000L),
                                 c(210L, 70000L))$mcc,
               c(0.6405126152, 0.6299407883))
  large <- cases_of(60000, 20000, 10000, 70000)
  expect_columns(classifier_metrics(data.frame(actual = large$actual, score = +large$predicted)),
                 auc = 0.8174603175, mcc = 0.6299407883)
})

test_that("AUC is never flipped, and ties count a half in any order", {
  expect_equal(auc_of(c(1, 1, 0, 0, 0), c(0.1, 0.4, 0.3, 0.8, 0.9)), 1 / 6)
  actual <- c(1, 1, 1, 0, 0, 0)
  score <- c(0.9, 0.5, 0.5, 0.5, 0.5, 0.1)
  for (rows in list(1:6, 6:1, c(4, 2, 6, 1, 5, 3))) {
    expect_equal(auc_of(actual[rows], score[rows]), 7 / 9)
  }
  expect_equal(auc_of(actual, 0.3), 0.5)
  expect_equal(auc_of(c(1, 0), c(0, -0)), 0.5)
})

test_that("AUC equals the rank sum for scores of any sign and spread", {
  withr::local_seed(1)
  for (n in c(30, 700, 20000)) {
    actual <- runif(n) < 0.4
    for (score in list(rnorm(n), rcauchy(n)^9, round(rnorm(n)), 1 + sample(n) * 2^-52,
                       sample(c(-Inf, Inf, 0, 1e-320), n, TRUE))) {
      wins <- sum(rank(score)[actual]) - sum(actual) * (sum(actual) + 1) / 2
      expect_equal(auc_of(actual, score), wins / sum(actual) / sum(!actual), tolerance = 1e-12)
    }
  }
})

test_that("the positive class is named, whatever the labels and their order", {
  x <- cases_of(2, 1, 2, 5)
  expect_columns(classifier_metrics(x), positive = "TRUE", precision = 2 / 3, recall = 0.5,
                 f1 = 4 / 7, mcc = 0.3563483225)
  expect_columns(classifier_metrics(x, FALSE), precision = 5 / 7, recall = 5 / 6, f1 = 10 / 13,
                 mcc = 0.3563483225)
  text <- data.frame(lapply(x, ifelse, "bug", "ok"))
  factors <- data.frame(actual = factor(text$actual, c("ok", "unused", "bug")),
                        predicted = factor(text$predicted))
  expect_equal(classifier_metrics(factors, "bug"), classifier_metrics(text, "bug"))
  expect_columns(classifier_metrics(text, "bug"), positive = "bug", precision = 2 / 3)
  expect_columns(classifier_metrics(2 * x - 1, 1), precision = 2 / 3)
  expect_columns(classifier_metrics(data.frame(actual = +x$actual, predicted = x$predicted)),
                 tp = 2)
  expect_error(classifier_metrics(text), class = "softcast_error_positive")
  expect_error(classifier_metrics(text, "Bug"), class = "softcast_error_positive")
  expect_columns(classifier_metrics(data.frame(actual = x$predicted, predicted = x$actual)),
                 precision = 0.5, recall = 2 / 3, f1 = 4 / 7, mcc = 0.3563483225)
})

test_that("an experiment's table carries its positive class", {
  x <- cases_of(2, 1, 2, 5, positive = "Y")
  for (positive in list(NULL, "Y", TRUE)) {
    expect_columns(classifier_metrics(x, positive), positive = "Y", tp = 2, fp = 1)
  }
  expect_error(classifier_metrics(x, "N"), class = "softcast_error_positive")
  expect_columns(classifier_metrics(cases_of(2, 1, 2, 5, positive = "0"), 0), tp = 2)
})

test_that("defect counts and probabilities are not classes", {
  x <- data.frame(actual = c(0, 0, 1, 3, 10), predicted = c(0, 1, 1, 1, 0))
  expect_error(classifier_metrics(x, 1), "actual > 0", class = "softcast_error_classes")
  expect_columns(classifier_metrics(transform(x, actual = actual > 0)), tp = 2, fn = 1)
  expect_error(classifier_metrics(data.frame(actual = c(0, 1, 1), predicted = 1:3 / 4)), "score")
})

test_that("empty margins give 0 or NA with a reason, never NaN", {
  result <- confusion_metrics(c(0, 0, 0, 4, 0, NA), c(0, 2, 0, 0, 0, 1), c(2, 2, 0, 0, 0, 1),
                              c(2, 0, 4, 0, 0, 1))
  expect_columns(result, precision = c(NA, 0, NA, 1, NA, NA), recall = c(0, 0, NA, 1, NA, NA),
                 f1 = c(0, 0, NA, 1, NA, NA), mcc = c(0, -1, NA, NA, NA, NA),
                 degenerate = c(TRUE, FALSE, TRUE, TRUE, TRUE, NA))
  expect_false(anyNA(result$reason))
  expect_false(any(is.nan(unlist(Filter(is.double, result)))))
  expect_equal(nrow(confusion_metrics(numeric(), 1, 1, 1)), 0)
})

test_that("the interval and test of MCC match the reference values", {
  result <- confusion_metrics(c(10, 10, 90), c(100, 90, 42), c(10, 20, 55), c(100, 80, 83))
  expect_columns(result, mcc = c(0, -0.14003, 0.28398), mcc_se = c(0.06742, 0.06797, 0.05824),
                 mcc_conf_low = c(-0.13138, -0.26997, 0.16627),
                 chi_square = c(0, 3.92157, 21.77369),
                 mcc_conf_high = c(0.13138, -0.00508, 0.39370), tolerance = 1e-4,
                 verdict = c("no better than chance", "perverse", "better than chance"))
  expect_equal(result$f1[1:2], c(2, 2) / 13)
  expect_equal(result$p_value[2], chisq.test(matrix(c(10, 90, 20, 80), 2), correct = FALSE)$p.value)
  expect_columns(confusion_metrics(0, 2, 2, 2), mcc = -0.5, chi_square = 1.5, p_value = 0.2206714,
                 tolerance = 1e-6)
  expect_true(is.na(confusion_metrics(0.1, 0.2, 0.3, 0.4)$p_value))
})

test_that("chance is what an independent classifier scores", {
  chance <- confusion_metrics(6, 24, 14, 56)
  expect_columns(chance, mcc = 0, chance_f1 = chance$f1, chance_accuracy = chance$accuracy,
                 chance_precision = chance$precision, majority_accuracy = 0.8,
                 all_positive_f1 = confusion_metrics(20, 80, 0, 0)$f1, g_mean = sqrt(0.3 * 0.7),
                 balance = 1 - sqrt(0.3^2 + 0.7^2) / sqrt(2), markedness = 0)
})

test_that("repeats are not new cases", {
  once <- cases_of(12, 8, 6, 30, row = 1:56)
  repeated <- merge(once, data.frame(iteration = 1:10))
  same <- c("mcc", "mcc_conf_low", "p_value", "cases")
  expect_equal(classifier_metrics(repeated)[same], classifier_metrics(once)[same])
  expect_equal(classifier_metrics(repeated[names(repeated) != "row"])[same],
               classifier_metrics(once)[same])
  expect_equal(classifier_metrics(repeated)$n, 560)
})

test_that("AUC is averaged over folds, and one-class folds are counted", {
  x <- data.frame(fold = c(1, 1, 2, 2), actual = c(1, 0, 1, 0), score = c(0.3, 0.2, 0.9, 0.8))
  expect_columns(classifier_metrics(x), auc = 1, scores_way = "averaged", counts_way = "pooled")
  expect_columns(classifier_metrics(x, scores = "pooled"), auc = 0.75, scores_way = "pooled")
  x <- rbind(x, data.frame(fold = 3, actual = 0, score = 1:3 / 4))
  expect_columns(classifier_metrics(x), auc = 1, folds = 3, folds_undefined = 1)
  each <- classifier_metrics(x, by = "fold", measure = "auc")
  expect_equal(each$auc, c(1, 1, NA))
  expect_match(each$reason[3], "both classes")
})

test_that("leave-one-out gets one message, and a pooled AUC that can be 0", {
  x <- data.frame(fold = 1:6, actual = c(1, 1, 0, 0, 0, 0), score = rep(c(0.2, 0.4), c(2, 4)))
  expect_length(capture_messages(pooled <- classifier_metrics(x)), 1)
  expect_columns(pooled, auc = 0, scores_way = "pooled")
  expect_length(capture_messages(each <- classifier_metrics(x, by = "fold")), 1)
  expect_equal(each$auc, rep(NA_real_, 6))
  expect_message(averaged <- classifier_metrics(x, scores = "averaged"), "leave-one-out")
  expect_columns(averaged, auc = NA_real_, folds_undefined = 6)
  both <- rbind(cbind(x, sampler = "loo"), transform(x, fold = c(1, 2), sampler = "2way"))
  expect_equal(suppressMessages(classifier_metrics(both))$scores_way, c("pooled", "averaged"))
})

test_that("missing predictions are never dropped silently", {
  x <- cases_of(2, 1, 2, 5, score = 10:1 / 10)
  x[1, c("predicted", "score")] <- NA
  expect_columns(classifier_metrics(x), mcc = NA_real_, auc = NA_real_)
  kept <- classifier_metrics(x, na_rm = TRUE)
  expect_columns(kept, mcc = classifier_metrics(x[-1, ])$mcc, auc = classifier_metrics(x[-1, ])$auc)
  expect_match(kept$reason, "1 row has")
  expect_columns(classifier_metrics(data.frame(actual = NA, predicted = NA)), mcc = NA_real_)
})

test_that("scores become classes only at a meaningful threshold", {
  x <- data.frame(actual = c(1, 0, 1, 0), score = c(40, 30, 20, 10))
  expect_columns(classifier_metrics(x), auc = 0.75, mcc = NA_real_)
  expect_match(classifier_metrics(x)$reason, "threshold")
  expect_columns(classifier_metrics(x, threshold = 10), tp = 2, fp = 1)
})

test_that("effort-aware measures match a worked example and average over ties", {
  x <- data.frame(actual = c(0, 1, 1, 0, 1), score = 5:1, size = c(5, 15, 30, 40, 10))
  area <- function(rows) sum(x$size[rows] * (cumsum(x$actual[rows]) - x$actual[rows] / 2))
  best <- c(5, 2, 3, 1, 4)
  expect_columns(classifier_metrics(x), recall20 = 1 / 3, modules20 = 0.4, ifa = 1,
                 popt = 1 - (area(best) - area(1:5)) / (area(best) - area(rev(best))))
  expect_columns(classifier_metrics(transform(x, score = -order(best))), popt = 1, ifa = 0)
  expect_columns(classifier_metrics(transform(x, score = 1)), popt = 0.5, ifa = 0.5, recall20 = 0.2)
  expect_columns(classifier_metrics(transform(x, size = 0)), popt = NA_real_, ifa = 1)
  expect_match(classifier_metrics(x[1:2], measure = "popt")$reason, "no size")
})

test_that("groups are scored apart, in any row order", {
  withr::local_seed(2)
  x <- cbind(scored_cases(240, 1), method = c("a", "b"), fold = rep(1:3, each = 2),
             size = rpois(240, 3))
  shuffled <- classifier_metrics(x[sample(240), ])
  expect_equal(shuffled[shuffled$method == "b", ], classifier_metrics(x[x$method == "b", ]))
  for (type in c("mcc", "f1", "roc")) expect_drawable(autoplot(shuffled, type))
  expect_drawable(autoplot(classifier_metrics(x, measure = "mcc")))
})

test_that("bad input is refused by name", {
  x <- cases_of(2, 1, 2, 5)
  expect_error(classifier_metrics(x[0, ]), class = "softcast_error_rows")
  expect_error(classifier_metrics(x["actual"]), class = "softcast_error_column")
  expect_error(classifier_metrics(x, by = "fold"), class = "softcast_error_argument")
  expect_error(classifier_metrics(x, measure = "mmc"), "mcc")
  expect_error(classifier_metrics(cbind(x, score = "high")), "score")
  expect_error(classifier_metrics(x$actual, x$predicted), "data.frame(actual", fixed = TRUE)
  expect_error(classifier_metrics(cbind(x, score = 1), threshold = "a"), "`threshold` must")
  expect_error(classifier_metrics(cbind(x, n = 1), by = "n"), "Rename")
  expect_error(confusion_metrics(table(x)), "name the cells")
  expect_error(confusion_metrics(-1, 1, 1, 1), "tp")
  expect_error(confusion_metrics(1, Inf, 1, 1), "fp")
  expect_error(confusion_metrics(1:2, 1:3, 1, 1), class = "softcast_error_argument")
})

test_that("the measures agree with yardstick", {
  skip_if_not_installed("yardstick")
  withr::local_seed(3)
  of_classes <- c(accuracy = "accuracy", precision = "precision", recall = "recall", npv = "npv",
                  specificity = "spec", f1 = "f_meas", mcc = "mcc", kappa = "kap",
                  informedness = "j_index", flagged = "detection_prevalence")
  of_scores <- c(auc = "roc_auc", pr_auc = "pr_auc", average_precision = "average_precision")
  for (digits in rep(c(1, 2, 8), 4)) {
    x <- scored_cases(sample(40:400, 1), digits)
    classes <- lapply(x, factor, c(TRUE, FALSE))
    theirs <- function(name, estimate, ...) {
      getExportedValue("yardstick", paste0(name, "_vec"))(classes$actual, estimate, ...)
    }
    expected <- c(sapply(of_classes, theirs, classes$predicted), sapply(of_scores, theirs, x$score),
                  f_beta = theirs("f_meas", classes$predicted, beta = 2))
    expect_lt(max(abs(unlist(classifier_metrics(x, beta = 2)[names(expected)]) - expected)), 1e-10)
  }
})
