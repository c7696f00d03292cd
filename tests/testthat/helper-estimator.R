example_projects <- function(sheet = "Finished") {
  path <- system.file("extdata", "projects.xlsx", package = "softcast")
  suppressMessages(read_projects(path, sheet))
}

example_estimator <- function(past = example_projects(), ...) {
  fit_estimator(effort_task(hours ~ . - project, past, units = "hours"), seed = 1, ...)
}

power_law <- function() method_grid("log", learner_log_effort("lreg"))
