# Stores what users store, for tests/testthat/test-stored.R to open in every later version. Run it
# when a format version is new, and never overwrite a folder of a release.
# Usage, with softcast installed: Rscript tools/store-fixtures.R <folder name, such as 2>
library(softcast)

folder <- file.path("tests/testthat/stored", commandArgs(trailingOnly = TRUE))
stopifnot("Name one new folder" = length(folder) == 1 && !dir.exists(folder))
dir.create(folder, recursive = TRUE)
store <- function(object, name) saveRDS(object, file.path(folder, name), compress = "xz")

projects <- simulate_projects(9, drivers = 1, irrelevant = 0, noise = 0.1, seed = 1)
projects$platform <- rep(c("web", "mobile", "desktop"), 3)
task <- effort_task(effort ~ ., projects, "made up")
modules <- defect_task(am ~ wt + hp, mtcars, size = "hp", check = FALSE)
cocomo <- cocomo_tasks("coc81_mode_e")[[1]]

methods <- c("nnet", "log_lreg", "sfs_cart_yes")
predictions <- run_experiment(task, methods, sampler_kfold(2), seed = 1,
                              checkpoint = file.path(folder, "run"))
store(list(task = task, methods = methods, grid = method_grid("log", "abe0_5nn"),
           predictions = predictions, metrics = effort_metrics(predictions)), "result.rds")

estimator <- fit_estimator(task, seed = 1)
store(list(estimator = estimator, estimates = predict(estimator, projects, budget = 300)),
      "estimator.rds")

# One fit for every kind of model and transform.
known <- list_methods()
fits <- lapply(stats::setNames(seq_len(nrow(known)), paste(known$role, known$name)), function(i) {
  name <- known$name[i]
  on <- if (!known$effort[i]) modules else if (startsWith(name, "cocom")) cocomo else task
  if (known$role[i] == "preprocessor") return(fit_preprocessor(on, name, seed = 1))
  if (name == "random_forest") name <- learner_random_forest(trees = 3)
  if (!identical(name, "auto") && !startsWith(known$name[i], "cocomo2")) fit_method(on, name, 1)
})
fits$ensemble <- fit_method(task, learner_ensemble(list("pca_lreg", learner_log_effort("mean"))))
store(lapply(Filter(Negate(is.null), fits), function(fit) list(fit = fit, gives = predict(fit))),
      "fits.rds")
