#' Check a task before any fitting
#'
#' Looks for columns and rows that would make a model look better than it is, or that it cannot
#' learn from. [effort_task()] and [defect_task()] run the check for leaks by default.
#'
#' @section Leaks:
#' A leak is a predictor that gives the answer away. Size often correlates with effort at 0.99, so
#' correlation is not the test. A predictor leaks if it gives effort more exactly than any estimate
#' could, and the rows are too many for that to be chance:
#'
#' * alone, by a straight line, a power or an exponential: within 4% in three projects out of four;
#' * as closely in a product or ratio with another predictor, such as effort per function point;
#' * as a near copy, alone or in such a product: within 8% in half of the projects, or within 1%
#'   in a third;
#' * in a sum with others, such as the effort of each phase; or
#' * by putting 30 or more projects in exactly the order of their effort, as a band or a rank does.
#'
#' In a defect task, it leaks if it separates the classes with an AUC of 0.995 or more.
#'
#' With fewer than ten rows only the plainest leaks are found, and long tables are judged on some
#' hundred rows from across the range of effort. No check can tell that a column, such as the
#' duration, is known only after a project ends: leave those out yourself.
#'
#' @param task A task, or a list of tasks.
#' @return A tibble with one row per finding, and none if all is well:
#'   * `dataset`: the task's name.
#'   * `check`: `"leak"`, `"too_few_rows"`, `"identifier"`, `"free_text"`, `"constant"`,
#'     `"mostly_missing"`, `"duplicate_column"` or `"duplicate_rows"`.
#'   * `column`: the predictor concerned, or `NA`.
#'   * `with`: the predictors that it leaks together with, or the one that it repeats; or `NA`.
#'   * `message`: the finding and its remedy, in words.
#' @family tasks
#' @export
#' @examples
#' task <- effort_task(dev.eff.hrs. ~ ., load_dataset("finnish"), check = FALSE)
#' findings <- check_task(task)
#' findings
#' writeLines(findings$message)
check_task <- function(task) {
  findings <- lapply(as_task_list(task), function(task) {
    faults <- check_predictors(task)
    identifiers <- faults$column[faults$check == "identifier"]
    vctrs::vec_rbind(find_leaks(task), check_row_count(task), faults, check_repeated_columns(task),
                     check_repeated_rows(task, identifiers))
  })
  vctrs::vec_rbind(!!!findings, .names_to = "dataset")
}

warn_about_leaks <- function(task) {
  leaks <- find_leaks(task)
  if (nrow(leaks) > 0) {
    warn_softcast(c(
      "{.field {leaks$column}} give{?s/} the answer away, so results will look too good.",
      rlang::set_names(escape_braces(utils::head(leaks$message, 6)), "x"),
      i = "Take such columns out of the formula, as in {.code ~ . - column}. If they are really
           known beforehand, set {.code check = FALSE}."
    ), "leak", columns = leaks$column)
  }
  invisible(task)
}

finding <- function(check = character(), column = NA, message = character(), with = NA) {
  tibble::new_tibble(vctrs::vec_recycle_common(
    check = check, column = as.character(column), with = as.character(with), message = message
  ))
}

check_row_count <- function(task) {
  if (task$type == "defect") {
    rarer <- min(sum(task$y), sum(!task$y))
    return(if (rarer < 10) finding("too_few_rows", message = sprintf(
      "The rarer class has only %d of the rows. With fewer than 10, every measure is mostly noise.",
      rarer
    )))
  }
  rows <- length(task$y)
  if (rows < 10) {
    finding("too_few_rows", message = sprintf(
      "There are only %d projects. With fewer than 10, accuracy and ranges are mostly noise.", rows
    ))
  } else if (rows <= ncol(task$predictors)) {
    finding("too_few_rows", message = sprintf(
      "There are %d projects for %d predictors. Keep the few predictors that you trust most.",
      rows, ncol(task$predictors)
    ))
  }
}

predictor_faults <- c(
  constant = "`%s` has no two different values, so nothing can be learned from it.",
  mostly_missing = "`%s` is missing in more than half of the rows. Fill it in or leave it out.",
  free_text = "`%s` is free text, in which each wording counts as a category. Leave it out.",
  identifier = "`%s` identifies rows rather than describing them. Leave it out."
)

check_predictors <- function(task) {
  names <- names(task$predictors)
  faults <- vapply(names, \(name) predictor_fault(task$predictors[[name]], name), "",
                   USE.NAMES = FALSE)
  at <- which(nzchar(faults))
  finding(faults[at], names[at], sprintf(predictor_faults[faults[at]], names[at]))
}

predictor_fault <- function(values, name) {
  present <- values[!is.na(values)]
  distinct <- vctrs::vec_unique(present)
  if (length(distinct) < 2) return("constant")
  if (length(present) < length(values) / 2) return("mostly_missing")
  share <- if (length(present) < 4) 0 else length(distinct) / length(present)
  if (category_count(values) > 0) return(label_fault(as.character(distinct), share))
  if (is.numeric(values) && share >= 0.9 && is_row_number(present, name)) "identifier" else ""
}

label_fault <- function(labels, share) {
  words <- mean(lengths(strsplit(labels, " ", fixed = TRUE)))
  if (share > 0.5 && words >= 4) "free_text" else if (share >= 0.9) "identifier" else ""
}

# Whole numbers that are named like an identifier, or that count the rows. Years may run on too.
is_row_number <- function(values, name) {
  words <- tolower(gsub("([a-z])([A-Z])", "\\1 \\2", name))
  named <- grepl("(^|[^a-z])(id|key|code|no|nr|num|number|ref)\\.?$|^id[^a-z]", words) ||
    grepl("^(#|index|record|project|row|case)(id|no|number)?$", words)
  counting <- length(values) >= 8 && all(diff(values) == 1) && !grepl("year", words)
  all(values == round(values)) && (named || counting)
}

check_repeated_columns <- function(task) {
  varying <- Filter(\(x) vctrs::vec_unique_count(x[!is.na(x)]) > 1, task$predictors)
  # Categories repeat each other if they split the rows alike, whatever their labels.
  keys <- lapply(unname(varying), function(values) {
    if (category_count(values) > 0) c(vctrs::vec_group_id(values)) else as.double(values)
  })
  first <- vctrs::vec_duplicate_id(keys)
  at <- which(first != seq_along(first) &
                vapply(keys, \(key) is.double(key) || max(key) <= length(key) / 2, TRUE))
  names <- names(varying)
  finding("duplicate_column", names[at], with = names[first[at]],
          sprintf("`%s` repeats `%s`. Keep one of them.", names[at], names[first[at]]))
}

# An identifier would hide that a project was entered twice, so those are not compared.
check_repeated_rows <- function(task, identifiers) {
  compared <- setdiff(names(task$predictors), identifiers)
  table <- vctrs::new_data_frame(list(y = task$y, x = task$predictors[compared]))
  first <- vctrs::vec_duplicate_id(table)
  rows <- which(first != seq_along(first))
  if (length(rows) == 0 || length(compared) == 0) return(NULL)
  finding("duplicate_rows", message = sprintf(paste(
    "An earlier row is repeated in %s (the first repeats row %d). A repeat among the training",
    "rows makes its twin easy to predict: remove it unless both are real."
  ), describe_rows(rows), first[rows[1]]))
}
