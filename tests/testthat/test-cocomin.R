tasks <- cocomo_tasks(c("coc81_all", "coc81_mode_e", "coc81_lang_mol"))
grid <- cocomin_grid()

test_that("calibration and COCOMIN give the reference values by leave-one-out", {
  percent <- function(names) {
    metrics <- effort_metrics(run_experiment(cocomo_tasks(names), c("cocomo_lc", "cocomin")))
    unname(round(100 * as.matrix(metrics[c("mmre", "sd_mre", "pred30")]), 1))
  }
  expect_equal(percent(c("coc81_all", "coc81_mode_e")), rbind(
    c(40.6, 42.4, 50.8), c(40.0, 41.9, 49.2), c(36.4, 42.4, 60.7), c(38.8, 48.3, 60.7)
  ))
  skip_without_data()
  expect_equal(percent(c("nasa93_all", "nasa93_center_5")), rbind(
    c(59.9, 144.6, 53.8), c(63.5, 134.4, 49.5), c(75.4, 155.0, 41.0), c(67.9, 139.2, 53.8)
  ))
})

# All variants go through one run, so that they share their work as they do in an experiment.
expect_plain_choices <- function(task) {
  subsets <- grid
  subsets$learner_spec <- lapply(grid$learner_spec, replace, "kind", "cocomin_subset")
  first <- sampler_replay(data.frame(fold = 1, row = 1))
  chosen <- run_experiment(task, subsets, first, full_fit = FALSE)$predicted
  plain <- plain_cocomin(task$data[-1, ])
  expected <- lapply(grid$learner_spec, function(spec) {
    plain$search(spec$args$search, spec$args$criterion, spec$args$order, spec$args$horizon)
  })
  expect_identical(lapply(chosen, function(bits) cocomo81_drivers[in_subset(bits, 1:15)]), expected)
  expect_gt(length(unique(expected)), 30)
}

test_that("plain R picks the same drivers for all 504 variants", {
  expect_identical(length(unique(grid$method)), 504L)
  expect_plain_choices(tasks$coc81_all)
  expect_plain_choices(tasks$coc81_lang_mol)
  skip_without_data()
  expect_plain_choices(cocomo_tasks("nasa93_center_2")[[1]])
})

test_that("a variant predicts the same alone, in the grid, on two threads and from a fit", {
  task <- tasks$coc81_mode_e
  run <- run_experiment(task, grid, threads = 1, seed = 1)
  expect_identical(run_experiment(task, grid, threads = 2, seed = 1), run)
  without_first <- effort_task(task$formula, task$data[-1, ], check = FALSE)
  for (k in seq(1, 504, by = 61)) {
    predicted <- run$predicted[run$method == grid$method[k]]
    expect_identical(run_experiment(task, grid[k, ])$predicted, predicted)
    expect_identical(predict(fit_method(without_first, grid[k, ]), task$data[1, ])$predicted,
                     predicted[1])
  }
})

test_that("the subsets scored grow linearly with the drivers, and exponentially if exhaustive", {
  scored <- function(drivers, search) {
    formula <- stats::reformulate(c("kloc", cocomo81_drivers[seq_len(drivers)]), "effort")
    task <- effort_task(formula, tasks$coc81_all$data, check = FALSE)
    sum(vapply(fit_method(task, learner_cocomin(search))$model$parts, `[[`, 0, "scored"))
  }
  counts <- c(1, 2, 5, 10, 15)
  expect_equal(vapply(counts, scored, 0, "backward"), counts + 1)
  expect_equal(vapply(counts, scored, 0, "forward"), counts + 1)
  expect_equal(vapply(counts, scored, 0, "both"), 2 * (counts + 1))
  expect_equal(vapply(counts, scored, 0, "exhaustive"), 2^counts)
})

test_that("the exhaustive search never scores worse on its training rows", {
  greedy <- cocomin_grid(order = c("native", "entropy_high"), horizon = c(0, 16))
  criteria <- vapply(greedy$learner_spec, function(spec) spec$args$criterion, "")
  for (task in tasks) {
    run <- run_experiment(task, rbind(cocomin_grid("exhaustive"), greedy), sampler_kfold(2),
                          seed = 1)
    training <- effort_metrics(replace(run, "predicted", run["full_fit"]))
    for (k in 1:4) {
      criterion <- cocomin_criteria[k]
      loss <- training[[criterion]] * if (criterion %in% c("mmre", "sd_mre")) 1 else -1
      expect_lte(loss[k], min(loss[-(1:4)][criteria == criterion]) + 1e-9)
    }
  }
})

test_that("the exhaustive search finds the smallest of the best subsets", {
  drivers <- cocomo81_drivers[c(1, 3, 4, 8, 10, 15)]
  data <- replace(tasks$coc81_mode_e$data, "cplx", 1.15)
  task <- effort_task(stats::reformulate(c("kloc", drivers), "effort"), data, check = FALSE)
  subsets <- lapply(0:63, function(bits) drivers[in_subset(bits, 1:6)])
  for (criterion in cocomin_criteria) {
    scores <- vapply(subsets, plain_cocomin(data, drivers)$score, 0, criterion)
    best <- if (criterion %in% c("mmre", "sd_mre")) min(scores) else max(scores)
    trace <- cocomin_trace(fit_method(task, learner_cocomin("exhaustive", criterion)))
    expect_equal(trace$score[trace$chosen], best)
    expect_identical(trace$n_drivers[trace$chosen],
                     min(lengths(subsets)[abs(scores - best) < 1e-10]))
  }
})

test_that("the trace tells each step, and a horizon stops it", {
  fit <- fit_method(tasks$coc81_all, learner_cocomin("both", "sd_mre"))
  trace <- cocomin_trace(fit)
  expect_identical(trace$driver, rep(c(NA, cocomo81_drivers), 2))
  expect_equal(trace$score, vapply(strsplit(trace$drivers, ", "),
                                   plain_cocomin(tasks$coc81_all$data)$score, 0, "sd_mre"))
  expect_identical(trace$drivers[trace$chosen], toString(kept_by(fit)))
  expect_equal(trace$score[trace$chosen], min(trace$score))
  for (horizon in 0:2) {
    fit <- fit_method(tasks$coc81_all, learner_cocomin(horizon = horizon))
    runs <- rle(cocomin_trace(fit)$accepted)
    expect_identical(utils::tail(runs$lengths[!runs$values], 1), horizon + 1L)
  }
})

test_that("COCOMIN drops the drivers that have no effect, in COCOMO II too", {
  projects <- rated_projects(40, 2, "cocomo2", noise = 0)
  for (driver in c("docu", "site")) {
    levels <- match_spelling(projects[[driver]], cocomo_ratings)
    projects$effort <- projects$effort / cocomo2_multipliers[driver, levels]
  }
  task <- effort_task(effort ~ ., projects, check = FALSE)
  fit <- fit_method(task, learner_cocomin("exhaustive", model = "cocomo2"))
  expect_identical(setdiff(rownames(cocomo2_multipliers), kept_by(fit)), c("docu", "site"))
  expect_equal(coefficients_of(fit), c(4, 1.1))
})

test_that("an undefined criterion makes no move, and says so", {
  task <- effort_task(effort ~ ., replace(rated_projects(9, 1), "effort", 7), check = FALSE)
  fit <- fit_method(task, learner_cocomin("forward", "correlation", "correlation_high"))
  expect_match(fit$notes, "undefined")
  expect_equal(predict(fit)$predicted, rep(7, 9))
  expect_identical(unique(cocomin_trace(fit)$score), NA_real_)
})

test_that("cocomin_drivers() counts the choices of the splits' own fits", {
  task <- tasks$coc81_mode_e
  sampler <- sampler_kfold(4, repeats = 2)
  splits <- export_splits(task, sampler, seed = 3)
  plain <- lapply(split(splits$row, splits[c("iteration", "fold")]), function(test) {
    plain_cocomin(task$data[-test, ])$search("forward", "mmre", "native", Inf)
  })
  counts <- cocomin_drivers(tasks, learner_cocomin("forward"), list(sampler, sampler_loo()),
                            seed = 3)
  mine <- counts[counts$dataset == task$name & counts$sampler == "4way", ]
  expect_identical(mine$kept, tabulate(match(unlist(plain), cocomo81_drivers), 15))
  expect_identical(mine$share, mine$kept / 8)
  expect_identical(ggplot2::layer_data(autoplot(mine), 2)$label, sprintf("%.0f", 100 * mine$share))

  sizes <- effort_task(effort ~ ., replace(rated_projects(5, 1), "kloc", c(5, 9, 9, 9, 9)),
                       check = FALSE)
  expect_warning(counts <- cocomin_drivers(sizes), class = "softcast_warning_failed_fits")
  expect_identical(unique(counts$splits), 4L)
})

test_that("bad arguments are refused", {
  calls <- alist(
    learner_cocomin("sideways"), learner_cocomin(criterion = "mar"), learner_cocomin(order = NA),
    learner_cocomin(horizon = -1), learner_cocomin(horizon = 1.5),
    learner_cocomin("exhaustive", horizon = 2), cocomin_grid(horizon = "2"),
    cocomin_grid(horizon = c(1, NA)), cocomin_grid(search = character()), cocomin_trace(),
    cocomin_trace(fit_method(tasks[1], "cocomo_lc")), cocomin_drivers(tasks, "cocomo_lc")
  )
  for (call in calls) expect_error(eval(call), class = "softcast_error_argument")
})
