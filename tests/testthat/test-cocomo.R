coc81 <- cocomo_tasks("coc81_all")[[1]]
rated <- rated_projects(12, 1)
fit_on <- function(data, method = "cocomo_lc", formula = effort ~ .) {
  fit_method(effort_task(formula, data, check = FALSE), method)
}
expect_cell_error <- function(code, pattern) {
  error <- expect_error(code, class = "softcast_error_column")
  expect_match(gsub("\\s+", " ", cli::ansi_strip(conditionMessage(error))), pattern)
}

test_that("cocomo_tasks() has the 19 sets, with their sizes", {
  skip_without_data()
  expect_mapequal(vapply(cocomo_tasks(), function(task) length(task$y), 0), c(
    coc81_all = 63, coc81_mode_e = 28, coc81_mode_org = 24, coc81_kind_max = 31,
    coc81_kind_min = 21, coc81_lang_ftn = 24, coc81_lang_mol = 20, nasa93_all = 93,
    nasa93_cat_avionicsmonitoring = 30, nasa93_cat_missionplanning = 20, nasa93_center_2 = 37,
    nasa93_center_5 = 39, nasa93_fg_g = 80, nasa93_mode_embedded = 21,
    nasa93_mode_semidetached = 69, nasa93_project_X = 23, nasa93_project_Y = 38,
    nasa93_year_1975 = 37, nasa93_year_1980 = 38
  ))
})

test_that("stock and calibrated COCOMO-81 give the reference values", {
  expect_equal(round(coefficients_of(fit_method(coc81, "cocomo_lc")), 4), c(3.0020, 1.1289))
  skip_without_data()
  nasa <- cocomo_tasks("nasa93_all")
  expect_equal(round(coefficients_of(fit_method(nasa, "cocomo_lc")), 4), c(5.9251, 0.9635))
  stock <- effort_metrics(run_experiment(nasa, "cocomo81"))
  expect_equal(round(c(stock$mmre, stock$pred25), 3), c(0.595, 0.484))
  # The source's own ratings and column names give the same model.
  source <- load_dataset("nasa93")[c(cocomo81_drivers, "equivphyskloc", "act_effort")]
  expect_equal(tidy(fit_on(source, formula = act_effort ~ .)), tidy(fit_method(nasa, "cocomo_lc")))
})

test_that("stock COCOMO-81 takes each project's mode, or one for all", {
  projects <- data.frame(kloc = 10, rely = "vh", Dev_Mode = c("Organic", "semi-detached", "E"),
                         effort = 1:3)
  by_hand <- c(3.2 * 10^1.05, 3 * 10^1.12, 2.8 * 10^1.2) * 1.4
  fit <- fit_on(projects, "cocomo81", effort ~ kloc + rely)
  expect_equal(predict(fit)$predicted, by_hand)
  expect_identical(tidy(fit)$mode[1:3], c("organic", "semidetached", "embedded"))
  embedded <- fit_on(projects[-3], learner_cocomo(mode = "embedded"), effort ~ kloc + rely)
  expect_equal(predict(embedded)$predicted, rep(by_hand[3], 3))
  scaled <- fit_on(projects, learner_cocomo(calibrate = "a"), effort ~ kloc + rely)
  expect_equal(predict(scaled)$predicted, by_hand * prod(1:3 / by_hand)^(1 / 3))
  expect_cell_error(predict(fit, projects[-3]), "needs a column mode in `new_data`")
  expect_cell_error(predict(fit, replace(projects, 3, c("o", "agile", "e"))), "Dev_Mode in row 2")
})

test_that("COCOMO II gives the values worked out by hand", {
  fit <- fit_method(cocomo2_task(), "cocomo2")
  nominal <- replace(cocomo2_task()$data[1, ], 1:23, c(rep(list("nominal"), 22), 100))
  expect_equal(predict(fit, nominal)$predicted, 2.94 * 100^(0.91 + 0.1897))
  names(nominal)[names(nominal) == "apex"] <- "AEXP"
  nominal[c("team", "pmat", "cplx", "AEXP", "site")] <- list("vh", "xh", "xh", "vl", 0.86)
  expect_equal(predict(fit, nominal)$predicted,
               2.94 * 100^(0.91 + (3.72 + 3.04 + 4.24 + 1.10) / 100) * 1.74 * 1.22 * 0.86)
})

test_that("COCOMO II's scale factors fall in equal steps", {
  expect_lt(max(abs(cocomo2_scale_factors - outer(cocomo2_scale_factors[, 1], 5:0 / 5))), 0.011)
})

test_that("calibration recovers the coefficients that made the data", {
  for (seed in 1:3) {
    for (model in c("cocomo81", "cocomo2")) {
      exact <- rated_projects(8, seed, model, a = seed * 152, b = 0.7 + seed / 10, noise = 0)
      fit <- fit_on(exact, learner_cocomo(model, "ab"))
      expect_equal(coefficients_of(fit), c(seed * 152, 0.7 + seed / 10))
      expect_equal(predict(fit)$predicted, exact$effort)
    }
  }
  exact <- rated_projects(3, 1, "cocomo2", a = 7, b = 0.91, noise = 0)
  expect_equal(coefficients_of(fit_on(exact, learner_cocomo("cocomo2", "a"))), c(7, 0.91))
})

test_that("spelling, type, case and order of the columns change nothing", {
  words <- c(vl = "Very Low", l = " low", n = "NOMINAL", h = "High", vh = "very_high",
             xh = "Extra-High")
  retyped <- function(convert) replace(rated, 1:15, Map(convert, rated[1:15], cocomo81_drivers))
  variants <- list(
    retyped(function(x, driver) unname(words[x])),
    retyped(function(x, driver) ordered(x)),
    retyped(function(x, driver) cocomo81_multipliers[driver, match(x, names(words))]),
    rlang::set_names(rev(rated), c("effort", "Size (KLOC)", toupper(rev(cocomo81_drivers))))
  )
  expected <- fit_on(rated, "cocomin")
  for (past in variants) {
    fit <- fit_on(past, "cocomin")
    expect_identical(fit$model, expected$model)
    for (new in variants) expect_identical(predict(fit, new), predict(expected))
  }
})

test_that("no preprocessor alters the drivers, and a rating unseen in training needs no note", {
  task <- effort_task(effort ~ ., rated, check = FALSE)
  run <- run_experiment(task, method_grid(c("none", "norm", "pca", "freq3bin"), "cocomin"))
  expect_identical(run$predicted, rep(run$predicted[1:12], 4))
  expect_true(all(is.na(run$note)))
  expect_false(all(is.na(run_experiment(task, "lreg")$note)))
})

test_that("a faulty cell is named by row and column", {
  skip_on_cran()
  with_cell <- function(column, value, data = rated) {
    data[[column]][3] <- value
    data
  }
  expect_cell_error(fit_on(with_cell("time", "low")),
                    'time in row 3 of `data` is "low".*nominal, high')
  expect_cell_error(fit_on(with_cell("rely", "{hgih}")), "rely in row 3.*\\{hgih\\}")
  expect_cell_error(fit_on(with_cell("rely", "")), "rely is missing in row 3")
  expect_cell_error(fit_on(replace(rated, "acap", rep(c(1, 1, 4), 4))), "acap in row 3.*rows 6, 9")
  expect_cell_error(fit_on(with_cell("rely", -1, coc81$data), formula = coc81$formula),
                    "rely in row 3")
  for (value in c(0, -5, NA)) expect_cell_error(fit_on(with_cell("kloc", value)), "kloc.* row 3")
  expect_cell_error(run_experiment(effort_task(effort ~ ., with_cell("effort", 0), check = FALSE),
                                   "cocomin"), "effort in row 3")
  fit <- fit_on(rated)
  expect_cell_error(predict(fit, with_cell("vexp", "vh")), "vexp in row 3 of `new_data`")
  expect_cell_error(predict(fit, with_cell("kloc", Inf)), "kloc in row 3 of `new_data`")
  expect_cell_error(predict(fit, with_cell("kloc", "big")), "kloc .*must be numbers")
})

test_that("columns that are absent, repeated or of the other model are explained", {
  skip_on_cran()
  expect_cell_error(fit_on(rated[-1]), "COCOMO-81 needs rely")
  expect_cell_error(fit_on(rated[-16]), "needs a size")
  expect_cell_error(fit_on(rated, formula = effort ~ kloc), "needs rely")
  expect_cell_error(fit_on(cbind(rated, RELY = "n")), "rely and RELY")
  expect_cell_error(predict(fit_on(rated), rated[-2]), "has no column data")
  expect_cell_error(fit_method(cocomo2_task(), "cocomin"), 'model = "cocomo2"')
  expect_cell_error(fit_method(coc81, "cocomo2"), 'model = "cocomo81"')
  expect_cell_error(fit_on(cbind(rated[-16], LOC = 1000 * rated$kloc)), "LOC / 1000")
})

test_that("a driver that the formula leaves out counts as nominal, with a note", {
  fit <- fit_on(rated, formula = effort ~ . - sced - tool)
  predictions <- predict(fit, rated[-(14:15)])
  expect_equal(predictions$predicted, predict(fit_on(replace(rated, 14:15, "n")))$predicted)
  expect_match(predictions$note, "count as nominal: tool, sced")
})

test_that("training rows that cannot be calibrated give NA with the reason", {
  task <- effort_task(effort ~ ., replace(rated, "kloc", c(5, rep(9, 11))), check = FALSE)
  expect_warning(run <- run_experiment(task, "cocomo_lc"), class = "softcast_warning_failed_fits")
  expect_identical(which(is.na(run$predicted)), 1L)
  expect_match(run$reason[1], "two sizes")
  small <- replace(rated, "effort", 1:12 / 4)
  expect_error(fit_on(small, learner_log_effort("cocomo_lc")), "row 1 is not positive")
})

test_that("bad arguments and damaged fits are refused", {
  expect_error(learner_cocomo("cocomo3"), class = "softcast_error_argument")
  expect_error(learner_cocomo(mode = "agile"), "mode", class = "softcast_error_argument")
  expect_error(learner_cocomo("cocomo2", mode = "organic"), class = "softcast_error_argument")
  for (field in c("a", "drivers", "model")) {
    fit <- fit_method(coc81, "cocomo81")
    fit$model[[field]] <- fit$model[[field]][-1]
    expect_error(predict(fit), class = "softcast_error_format")
  }
})

test_that("an estimator explains a COCOMO estimate by its multipliers", {
  projects <- replace(rated_projects(20, 1), "rely", rep(c("vl", "vh"), 10))
  fit <- fit_estimator(effort_task(effort ~ ., projects, check = FALSE), "cocomo_lc", seed = 1)
  drivers <- estimate_drivers(fit, projects[1:2, ])
  expect_equal(drivers$factor[drivers$term == "rely"], c(0.75, 1.4) / sqrt(0.75 * 1.4))
  overall <- overall_drivers(fit)
  expect_equal(overall$factor[overall$term == "rely"], 1.4 / 0.75)
})
