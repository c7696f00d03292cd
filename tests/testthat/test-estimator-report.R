fit <- example_estimator(method = "atlm")
planned <- example_projects("Planned")

read_report <- function(fit, ...) {
  path <- withr::local_tempfile(fileext = ".html")
  render_report(fit, path, ...)
  paste(readLines(path, encoding = "UTF-8"), collapse = "\n")
}

test_that("the plots show the estimator's own figures", {
  expect_equal(10^ggplot2::layer_data(autoplot(fit), 3)$y, example_projects()$hours)
  expect_equal(10^ggplot2::layer_data(autoplot(fit, "drivers"), 3)$x, tidy(fit)$factor)
  curve <- autoplot(fit, "budget", planned[1, ])$data
  expect_false(is.unsorted(curve$chance))
  expect_identical(curve$chance[90], predict(fit, planned[1, ], budget = curve$budget[90])$chance)
  expect_error(autoplot(fit, "budget", planned), "one project", class = "softcast_error_rows")
  expect_error(autoplot(fit, "budget"), "new_data", class = "softcast_error_argument")
  expect_error(autoplot(fit, new_data = planned), "only for", class = "softcast_error_argument")
})

test_that("the report holds the estimates and the warnings, and needs no other file", {
  skip_on_cran()
  skip_if_not_installed("htmltools")
  skip_if_not_installed("knitr")
  expect_warning(page <- read_report(fit, planned, budget = 3000),
                 class = "softcast_warning_outside")
  first <- predict(fit, planned[1, ], budget = 3000)
  for (text in c("Returns portal", signif(first$estimate, 3), signif(first$upper, 3),
                 sprintf("about %.0f%%", 100 * first$chance), "is outside the past range",
                 nearest_projects(fit, planned)$project, "Estimated hours", "80% range: from")) {
    expect_match(page, text, fixed = TRUE)
  }
  expect_no_match(page, 'href=|src="(?!data:image/png)', perl = TRUE)
  expect_error(read_report(fit, planned[rep(1, 101), ]), class = "softcast_error_limit")
  expect_error(read_report(fit, budget = 1), "new_data", class = "softcast_error_argument")
})

test_that("names stay text in the report", {
  skip_on_cran()
  skip_if_not_installed("htmltools")
  skip_if_not_installed("knitr")
  marked <- function(text) paste0("<u>", text, "</u> {x} `r 1` & Caf\u00e9")
  past <- data.frame(marked(1:8), c(3, 1, 4, 1, 5, 9, 2, 6), marked(c("a", "b")), 8:1)
  names(past) <- c("name", marked("size"), marked("kind"), "effort")
  task <- effort_task(effort ~ . - name, past, marked("task"), marked("units"))
  blind <- suppressWarnings(fit_estimator(task, seed = 1))
  page <- read_report(blind, past[3, ], title = marked("title"))
  expect_no_match(page, "<u>", fixed = TRUE)
  for (text in c(3, "size", "a", "task", "units", "title")) {
    expect_match(page, sprintf("&lt;u&gt;%s&lt;/u&gt; {x} `r 1` &amp; Caf\u00e9", text),
                 fixed = TRUE)
  }
  expect_match(page, 'class="alert">As far as 8 projects can show')
})
