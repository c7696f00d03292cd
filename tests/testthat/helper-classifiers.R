# One row for each case of a confusion matrix.
cases_of <- function(tp, fp, fn, tn, ...) {
  counts <- c(tp, fp, fn, tn)
  data.frame(actual = rep(c(TRUE, FALSE, TRUE, FALSE), counts),
             predicted = rep(c(TRUE, TRUE, FALSE, FALSE), counts), ...)
}

folds_of <- function(tp, fp, fn, tn) {
  do.call(rbind, Map(cases_of, tp, fp, fn, tn, fold = seq_along(tp)))
}

# Rounding the scores makes ties.
scored_cases <- function(n, digits = 2, signal = 1) {
  actual <- c(TRUE, TRUE, FALSE, FALSE, stats::runif(n - 4) < 0.3)
  score <- round(stats::plogis(signal * actual + stats::rnorm(n) - 0.5), digits)
  data.frame(actual, score, predicted = score >= 0.5)
}

two_methods <- function(n, digits = 2) {
  a <- scored_cases(n, digits)
  b <- a
  b$score <- round(plogis(4 * (a$score - 0.5) + rnorm(n)), digits)
  b$predicted <- b$score >= 0.5
  rbind(cbind(a, method = "a", row = seq_len(n)), cbind(b, method = "b", row = seq_len(n)))
}

expect_columns <- function(result, ..., tolerance = 1e-8) {
  expected <- list(...)
  testthat::expect_equal(as.list(result)[names(expected)], expected, tolerance = tolerance)
}

expect_drawable <- function(plot) {
  testthat::expect_s3_class(plot, "ggplot")
  testthat::expect_silent(ggplot2::ggplot_build(plot))
}

simulated_modules <- function(n) {
  modules <- data.frame(lines = round(stats::rlnorm(n, 4)) + 1, churn = stats::rnorm(n),
                        team = factor(sample(c("red", "green", "blue"), n, TRUE)))
  log_odds <- log(modules$lines) + modules$churn + (modules$team == "red") - 5.5
  modules$buggy <- stats::runif(n) < stats::plogis(log_odds)
  modules
}

scores_of <- function(task, method, new_data = NULL) {
  stats::predict(fit_method(task, method, seed = 1), new_data)$score
}
