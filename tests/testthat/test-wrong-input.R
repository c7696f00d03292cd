# Every export is called with one argument wrong at a time. It may cope, or refuse with a classed
# error that names the argument or the column; anything else is a fault.

valid_arguments <- function() {
  data <- data.frame(size = c(12, 30, 7, 55, 21, 40, 9, 33), team = c(2, 5, 1, 6, 4, 3, 2, 7),
                     effort = c(60, 110, 41, 260, 95, 150, 39, 140))
  task <- effort_task(effort ~ ., data, check = FALSE)
  cocomo <- cocomo_tasks("coc81_mode_e")
  modules <- contract_task("defect")
  samplers <- list(sampler_loo(), sampler_kfold(2, 2))
  effort <- list(x = run_experiment(task, c("lreg", "mean"), samplers, seed = 1, timing = TRUE))
  defects <- list(x = run_experiment(modules, c("logistic", "knn"), sampler_kfold(3), seed = 1))
  figures <- list(precision = 0.6, recall = 0.5, accuracy = 0.7, n = 40)
  c(
    rlang::rep_named(c("bias_variance", "compare_guessing", "compare_methods", "effort_metrics",
                       "rank_methods", "rank_stability", "run_times", "sampler_ties"),
                     list(effort)),
    rlang::rep_named(c("classifier_curves", "classifier_metrics", "combine_folds",
                       "compare_classifiers", "roc_dominance"), list(defects)),
    rlang::rep_named(c("nearest_projects", "estimate_drivers"),
                     list(list(fit = fit_estimator(task, "lreg"), new_data = data[1:2]))),
    list(
      fit_estimator = list(task = task, method = "lreg"),
      check_method = list(method = "mean"), check_task = list(task = task),
      cocomin_drivers = list(tasks = cocomo), cocomin_grid = list(order = "native", horizon = 1),
      cocomin_trace = list(fit = fit_method(cocomo, "cocomin")),
      cocomo_tasks = list(names = "coc81_mode_e"),
      confusion_metrics = list(tp = 2, fp = 1, fn = 2, tn = 5),
      defect_task = list(formula = effort > 100 ~ ., data = data, check = FALSE),
      defect_tasks = list(names = "none"), effort_tasks = list(names = "finnish"),
      effort_task = list(formula = effort ~ ., data = data),
      export_splits = list(tasks = task, samplers = sampler_loo()),
      fit_method = list(task = task, method = "lreg"),
      fit_preprocessor = list(task = task, preprocessor = "norm"),
      learner_best = list(methods = "lreg"), learner_ensemble = list(methods = "lreg"),
      learner_custom = list(fit = lm), prep_custom = list(fit = lm, apply = predict),
      learner_log_effort = list(learner = "lreg"),
      learner_tune = list(learner = learner_knn, k = 1),
      load_dataset = list(name = "finnish"), matching_matrices = figures,
      recover_confusion = figures,
      read_projects = list(path = system.file("extdata", "finnish.csv", package = "softcast")),
      render_report = list(x = effort$x[0, ], path = tempfile(fileext = ".html")),
      run_experiment = list(tasks = task, methods = "lreg"),
      sampler_chronological = list(start = "size"), sampler_group = list(group = "team"),
      sampler_kfold = list(k = 3),
      sampler_replay = list(splits = export_splits(task, sampler_loo())),
      simulate_fold_bias = list(prevalence = 0.2, n = 50, repeats = 5),
      simulate_sampler_bias = list(methods = "mean", samplers = sampler_loo(), n = 10, repeats = 3),
      transfer_tasks = list(train = list(a = modules, b = modules))
    )
  )
}

wrong_values <- list(text = "{nonsense}", missing = NA, empty = character(), `function` = sum)

spoiled_frames <- function(data) {
  fill <- function(spoil) {
    data[] <- lapply(data, function(column) if (is.double(column)) spoil(column) else column)
    data
  }
  list(`no rows` = data[0, ], `one row` = data[1, ], `all NA` = fill(function(x) x * NA),
       infinite = fill(function(x) x + Inf), text = fill(as.character))
}

# NULL, or what is wrong with the way that the call ends.
fault_in <- function(name, arguments, blamed) {
  condition <- rlang::catch_cnd(classes = c("error", "warning"), withCallingHandlers(
    suppressMessages(do.call(name, arguments)),
    softcast_warning = function(warning) invokeRestart("muffleWarning")
  ))
  if (is.null(condition)) return(NULL)
  message <- conditionMessage(condition)
  # These two are set up to fail in any case, before they download or render.
  names_cause <- name %in% c("defect_tasks", "render_report") ||
    any(vapply(blamed, grepl, TRUE, message, fixed = TRUE))
  if (!inherits(condition, "softcast_error") || !names_cause) message
}

faults_of <- function(name, valid) {
  unlist(lapply(setdiff(names(formals(name)), "..."), function(arg) {
    frame <- if (is.data.frame(valid[[arg]])) valid[[arg]]
    values <- c(wrong_values, if (!is.null(frame)) spoiled_frames(frame))
    blamed <- c(paste0("`", arg), names(frame), "{nonsense}")
    faults <- lapply(values, function(value) {
      fault_in(name, replace(valid, arg, list(value)), blamed)
    })
    if (!is.null(valid[[arg]]) && rlang::is_missing(formals(name)[[arg]])) {
      faults$absent <- fault_in(name, valid[names(valid) != arg], blamed)
    }
    faults <- unlist(faults)
    sprintf("%s(%s = <%s>): %s", name, arg, names(faults), faults)
  }))
}

test_that("each export names the argument that is wrong", {
  skip_on_cran()
  withr::local_dir(withr::local_tempdir())
  # Backtraces would take most of the time.
  withr::local_options(`rlang:::disable_trace_capture` = TRUE)
  valid <- valid_arguments()
  for (name in setdiff(getNamespaceExports("softcast"), c("autoplot", "tidy", "glance"))) {
    expect_identical(as.character(faults_of(name, as.list(valid[[name]]))), character())
  }
})

test_that("tibbles, data tables and grouped data frames give the same results", {
  skip_if_not_installed("dplyr")
  valid <- Filter(function(arguments) NROW(arguments$x) > 0, valid_arguments())
  for (name in names(valid)) {
    result <- function(x) withr::with_seed(1, suppressWarnings(suppressMessages(get(name)(x))))
    x <- valid[[name]]$x
    for (other in list(as.data.frame(x), data.table::as.data.table(x), dplyr::group_by(x, fold))) {
      expect_identical(result(other), result(x), info = name)
    }
  }
})
