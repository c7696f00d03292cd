# Trains `method` on the rows of `x`, a data frame or one predictor, and predicts `new`.
predict_with <- function(method, x, y, new, seed = 1) {
  predict(fit_method(task_of(as_rows(x), y), method, seed = seed), as_rows(new))$predicted
}

task_of <- function(x, y, name = "test") {
  effort_task(effort ~ ., cbind(as.data.frame(x), effort = y), name, check = FALSE)
}

# Correlated positive predictors on very different scales, with no ties.
random_projects <- function(n, p, seed) {
  withr::local_seed(seed)
  latent <- matrix(rnorm(n * p), n) + rnorm(n)
  x <- sweep(exp(latent / 2), 2, 10^(seq_len(p) %% 4 - 1), `*`)
  colnames(x) <- paste0("x", seq_len(p))
  list(x = x, y = exp(4 + latent[, 1] / 2 + latent[, min(2, p)] / 4 + rnorm(n, sd = 0.3)))
}

random_task <- function(n, p, seed, name = "test") {
  projects <- random_projects(n, p, seed)
  task_of(projects$x, projects$y, name)
}

# What a preprocessor fitted on `x` makes of `new`, as a matrix.
transform_with <- function(preprocessor, x, new = x, y = seq_len(NROW(x))) {
  fit <- fit_preprocessor(task_of(as_rows(x), y), preprocessor, seed = 1)
  unname(as.matrix(predict(fit, as_rows(new))))
}

as_rows <- function(rows) if (is.vector(rows)) data.frame(x = rows) else as.data.frame(rows)

# Runs lines of R in a new process that sees this one's libraries, and returns what they print.
run_in_new_process <- function(lines, ...) {
  script <- withr::local_tempfile(fileext = ".R")
  writeLines(c(sprintf(".libPaths(%s)", deparse1(.libPaths())), "library(softcast)", lines), script)
  withr::local_envvar(R_TESTS = "")
  suppressWarnings(system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE,
                           stderr = TRUE, ...))
}
