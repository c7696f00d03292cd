# Trains `method` on the rows of `x`, a data frame or one predictor, and predicts `new`.
predict_with <- function(method, x, y, new, seed = 1) {
  as_rows <- function(rows) if (is.vector(rows)) data.frame(x = rows) else as.data.frame(rows)
  task <- effort_task(effort ~ ., cbind(as_rows(x), effort = y), check = FALSE)
  predict(fit_method(task, method, seed = seed), as_rows(new))$predicted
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
