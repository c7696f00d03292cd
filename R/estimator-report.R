#' Write a report of estimates
#'
#' Writes one self-contained HTML page to hand to whoever decides: for each new project its
#' estimate, range, chance of staying within budget, drivers and nearest past projects, and then how
#' far the estimator can be trusted. It needs the packages htmltools and knitr, but not pandoc.
#'
#' @inheritParams predict.softcast_estimator
#' @param path A string: the HTML file to write, in a folder that exists. It is overwritten.
#' @param title A string: the report's heading.
#' @param x An estimator from [fit_estimator()].
#' @param new_data A data frame of up to 100 new projects, or `NULL` to report on the estimator
#'   alone. They are named by the estimator's `label` column, if they have it.
#' @return `path`, invisibly.
#' @family estimates
#' @examplesIf rlang::is_installed(c("htmltools", "knitr"))
#' past <- read_projects(system.file("extdata", "projects.xlsx", package = "softcast"))
#' fit <- fit_estimator(effort_task(hours ~ . - project, past[-1, ]), seed = 1)
#' \donttest{
#' render_report(fit, tempfile(fileext = ".html"), past[1, ], budget = 3000)
#' }
#' @export
render_report.softcast_estimator <- function(x, path, # nolint: object_name, object_length.
                                             new_data = NULL, level = 0.8, budget = NULL,
                                             title = "Effort estimate", ...) {
  rlang::check_dots_empty()
  check_estimator(x)
  check_string(title)
  check_probability(level)
  if (!is.null(new_data) || !is.null(budget)) new_data <- check_data_frame(new_data)
  if (NROW(new_data) > max_report_projects) {
    abort_softcast(c("{.arg new_data} has {nrow(new_data)} projects, and a report holds 100.",
                     i = "Use {.fn predict} for a table of them all."), "limit")
  }
  rlang::check_installed(c("htmltools", "knitr"), "to write a report.")
  tags <- htmltools::tags
  body <- tags$body(tags$h1(title), if (!x$accuracy$beats_guessing) html_alert(guessing_verdict(x)),
                    if (!is.null(new_data)) report_projects(x, new_data, level, budget),
                    report_trust(x, level))
  page <- withr::local_tempfile(fileext = ".html")
  writeLines(enc2utf8(c(
    '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    as.character(tags$title(title)), "<style>", report_style, "</style></head>", as.character(body),
    "</html>"
  )), page, useBytes = TRUE)
  deliver_report(page, path)
}

max_report_projects <- 100

report_style <- c(
  "body { font: 15px/1.5 system-ui, sans-serif; max-width: 800px; margin: auto; padding: 1em; }",
  "h2 { border-top: 1px solid #ccc; padding-top: 0.8em; }",
  "table { border-collapse: collapse; font-size: 13px; display: block; overflow: auto; }",
  "th, td { padding: 3px 10px; border-bottom: 1px solid #ddd; text-align: right; }",
  "th:first-child, td:first-child { text-align: left; }",
  "img { width: 100%; max-width: 620px; }",
  ".headline { font-size: 19px; }",
  ".alert { border-left: 4px solid #D55E00; background: #fdf3ec; padding: 0.5em 1em; }"
)

report_projects <- function(fit, new_data, level, budget) {
  tags <- htmltools::tags
  estimates <- stats::predict(fit, new_data, level = level, budget = budget)
  labels <- project_labels(new_data, fit$label, "New project")
  drivers <- estimate_drivers(fit, new_data)
  nearest <- nearest_projects(fit, new_data)
  overview <- list(Project = labels, Estimate = round_effort(estimates$estimate),
                   From = round_effort(estimates$lower), To = round_effort(estimates$upper))
  names(overview)[2:3] <- c(paste("Estimated", effort_label(fit$task)),
                            paste(format_percent(level), "range: from"))
  if (!is.null(budget)) overview$`Chance within budget` <- whole_percent(estimates$chance)
  plotted <- length(labels) <= 5 & !is.na(estimates$upper)
  sections <- lapply(seq_along(labels), function(i) {
    own <- utils::head(drivers[drivers$new_row == i, ], 6)
    list(
      tags$h2(labels[i]), report_headline(estimates[i, ], fit$task, level),
      if (!is.na(estimates$note[i])) html_alert(paste0("Take care: ", estimates$note[i], ".")),
      if (plotted[i]) report_chances(fit, new_data[i, ], level),
      tags$h3("What moves this estimate"),
      html_table(list(Input = own$term, Value = own$value,
                      `Against a typical past value` = sprintf("%+.0f%%", 100 * (own$factor - 1)))),
      tags$h3("The past projects most like it"),
      report_nearest(fit, nearest[nearest$new_row == i, ])
    )
  })
  list(if (length(labels) > 1) html_table(overview), sections)
}

report_headline <- function(estimate, task, level) {
  tags <- htmltools::tags
  if (is.na(estimate$estimate)) return(NULL)
  units <- task$units %||% sprintf("(%s)", task$target)
  list(
    tags$p(class = "headline", "Estimate:", tags$strong(round_effort(estimate$estimate), units)),
    if (!is.na(estimate$upper)) {
      tags$p(sprintf("The %s range is %s to %s %s.", format_percent(level),
                     round_effort(estimate$lower), round_effort(estimate$upper), units),
             if ("chance" %in% names(estimate)) {
               sprintf("The chance of staying within a budget of %s is about %s.",
                       format_amount(estimate$budget, 7), whole_percent(estimate$chance))
             })
    }
  )
}

# predict() has given this project's warnings already.
report_chances <- function(fit, project, level) {
  plot <- suppressWarnings(autoplot(fit, "budget", project, level), classes = "softcast_warning")
  html_plot(plot, "The chance of staying within a budget, rising with the budget", 3)
}

report_nearest <- function(fit, nearest) {
  terms <- utils::head(fit$drivers$term, 5)
  inputs <- lapply(fit$task$predictors[nearest$row, terms], function(values) {
    if (is.numeric(values)) format_amount(values, 4) else as.character(values)
  })
  actual <- rlang::set_names(list(format_amount(nearest$actual, 4)),
                             paste("Actual", effort_label(fit$task)))
  html_table(c(list(Project = nearest$project), actual, inputs))
}

report_trust <- function(fit, level) {
  tags <- htmltools::tags
  shown <- min(nrow(fit$drivers), 12)
  list(
    tags$h2("How far it can be trusted"), tags$p(accuracy_in_words(fit), guessing_verdict(fit)),
    tags$p("An SA of 0 is as good as picking a past project at random, and 1 is perfect. Ranges",
           "assume that new projects resemble the past ones, and that their inputs are known as",
           "well as those were."),
    lapply(check_task(fit$task)$message, html_alert),
    html_plot(autoplot(fit, level = level), "Actual against estimated effort of past projects", 4),
    if (shown > 0) {
      html_plot(autoplot(fit, "drivers"), "The effect of each input on the estimate",
                1.2 + shown / 2.4)
    },
    tags$p(tags$small(sprintf(
      "From %d projects in '%s', by method %s with seed %.0f and %d folds (softcast %s, %s).",
      length(fit$fold), fit$task$name, fit$name, fit$seed, length(fit$fold_models),
      format(utils::packageVersion("softcast")), format(Sys.Date())
    )))
  )
}

# No estimate deserves more than three digits.
round_effort <- function(values) format_amount(signif(values, 3))

whole_percent <- function(chances) {
  ifelse(is.na(chances), NA, format_percent(pmin(pmax(round(chances, 2), 0.01), 0.99)))
}

# htmltools escapes every string, so names from the data are never read as markup.
html_alert <- function(text) htmltools::tags$p(class = "alert", text)

html_table <- function(columns) {
  tags <- htmltools::tags
  rows <- lapply(seq_along(columns[[1]]), function(i) {
    tags$tr(lapply(unname(columns), \(column) tags$td(if (is.na(column[i])) "?" else column[i])))
  })
  tags$table(tags$tr(lapply(names(columns), tags$th)), rows)
}

html_plot <- function(plot, alt, height) {
  image <- withr::local_tempfile(fileext = ".png")
  ggplot2::ggsave(image, plot, width = 6.5, height = height, dpi = 144)
  htmltools::tags$img(src = knitr::image_uri(image), alt = alt)
}
