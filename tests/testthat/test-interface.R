# Programs rely on all of this. Accept a new snapshot only if it adds to the old one.

write_entry <- function(head, items) {
  writeLines(strwrap(paste(head, toString(items)), 94, exdent = 4))
}

test_that("the functions and their arguments stay", {
  methods <- getNamespaceInfo("softcast", "S3methods")
  methods <- sort(paste(methods[, 1], methods[, 2], sep = "."), method = "radix")
  describe <- function(name) {
    defaults <- vapply(formals(get(name, asNamespace("softcast"))), deparse1, "")
    write_entry(paste0(name, ":"), sub(" = $", "", sprintf("%s = %s", names(defaults), defaults)))
  }
  expect_snapshot(for (name in c(own_exports(), methods)) describe(name))
})

test_that("the columns of results stay", {
  valid <- valid_arguments()
  callable <- setdiff(own_exports(), c("defect_tasks", "render_report", "prep_chain"))
  results <- lapply(rlang::set_names(callable), function(name) {
    suppressWarnings(suppressMessages(do.call(name, as.list(valid[[name]]))))
  })
  estimator <- results$fit_estimator
  results <- c(results, list(
    `run_experiment for defects` = valid$classifier_metrics$x,
    `predict of a fit` = predict(results$fit_method),
    `predict of an estimator` = predict(estimator, estimator$task$data, budget = 100),
    `tidy of an estimator` = tidy(estimator), `glance of an estimator` = glance(estimator)
  ))
  tables <- Filter(is.data.frame, results)
  expect_snapshot(for (name in names(tables)) write_entry(paste0(name, ":"), names(tables[[name]])))
})

test_that("the names of methods and data sets stay", {
  expect_snapshot({
    write_entry("methods:", list_methods()$name)
    write_entry("data sets:", dataset_catalog()$dataset)
  })
})

test_that("no export masks a function of the packages that are used beside it", {
  for (package in c("base", "stats", "utils", "ggplot2", "dplyr", "rsample", "yardstick")) {
    skip_if_not_installed(package)
    expect_identical(intersect(own_exports(), getNamespaceExports(package)), character())
  }
})
