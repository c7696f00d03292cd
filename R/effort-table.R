# What the functions of an effort prediction table share.

# Returns a plain tibble whose `numeric` columns are doubles, with NA for all that is not finite.
check_effort_table <- function(x, numeric = c("actual", "predicted"), call = caller_env()) {
  x <- check_data_frame(x, numeric, arg = "x", call = call)
  for (name in numeric) x[[name]] <- finite_column(x[[name]], name, call)
  x
}

finite_column <- function(values, name, call) {
  # A column with nothing in it comes back from CSV as logical.
  if (!(is.numeric(values) || all(is.na(values))) || NCOL(values) != 1) {
    abort_softcast(c(
      "Column {.field {name}} of {.arg x} must hold numbers, not {.cls {class(values)[1]}} values.",
      i = if (is.logical(values)) "For defect predictions, use {.fn classifier_metrics}.",
      i = if (!is.logical(values)) "Convert it, for example with {.fn as.numeric}."
    ), "column", call = call)
  }
  values <- as.double(values)
  unusable <- which(!is.finite(values))
  if (length(unusable) > 0) values[unusable] <- NA
  values
}

group_means <- function(values, id, groups = max(id)) {
  engine_group_means(as.double(values), id, groups)
}

first_rows <- function(id) match(seq_len(max(id)), id)

# Numbers the combinations of two sets of ids, in order of first appearance.
cross_ids <- function(a, b) c(vctrs::vec_group_id(a + (b - 1) * as.double(max(a))))

# For each group, `problem` with the rows where `found`, as in "no prediction in rows 2, 5", or NA.
# Rows go by the task's row numbers if the table has them.
name_faults <- function(found, problem, x, id, groups = max(id)) {
  text <- rep(NA_character_, groups)
  at <- which(found)
  rows <- split(if ("row" %in% names(x)) x$row[at] else at, id[at])
  text[as.integer(names(rows))] <- vapply(rows, function(row) {
    row <- sort(unique(row), na.last = TRUE)
    paste0(problem, " in row", if (length(row) > 1) "s", " ",
           paste(utils::head(row, 3), collapse = ", "),
           if (length(row) > 3) paste(" and", length(row) - 3, "more"))
  }, "")
  text
}

describe_missing <- function(x, id) {
  merge_reasons(name_faults(is.na(x$predicted), "no prediction", x, id),
                name_faults(is.na(x$actual), "no actual effort", x, id))
}

merge_reasons <- function(...) {
  Reduce(function(a, b) {
    both <- !is.na(a) & !is.na(b)
    a[both] <- paste(a[both], b[both], sep = "; ")
    a[is.na(a)] <- b[is.na(a)]
    a
  }, list(...))
}

reason_where <- function(condition, text) ifelse(condition %in% TRUE, text, NA_character_)

# Which project each line of `x` predicts, as ids that are valid within a data set. Without `row`,
# projects go by their actual value, and equal ones by their order within a method's repeat.
project_ids <- function(x, call = caller_env()) {
  if ("row" %in% names(x)) {
    if (anyNA(x$row)) {
      abort_softcast(c("Column {.field row} of {.arg x} has missing values.",
                       i = "It must say which project each prediction is for."),
                     "column", call = call)
    }
    return(vctrs::vec_rank(x$row, ties = "dense"))
  }
  value <- vctrs::vec_rank(x$actual, ties = "dense")
  twins <- cross_ids(group_rows(x, c("dataset", "method", "sampler", "iteration"))$id, value)
  turn <- vctrs::vec_rank(twins, ties = "sequential") - vctrs::vec_rank(twins, ties = "min") + 1L
  if (max(turn) > 1 && length(unique(x[["iteration"]])) > 1) {
    warn_softcast(c("Repeats of projects with equal actual values were matched by their order.",
                    i = "Give {.arg x} a column {.field row} that names the project."), "pairing")
  }
  cross_ids(value, turn)
}

# Leave-one-out first, then k-fold by k, then the rest, whatever the order of the table's rows.
sort_samplers <- function(labels) {
  labels <- unique(as.character(labels))
  folds <- as.numeric(ifelse(grepl("^[0-9]+way$", labels), sub("way", "", labels), NA))
  labels[order(labels != "loo", folds, labels, method = "radix")]
}

# A column for plotting, in order of first appearance; `absent` stands in if `x` lacks it.
label_column <- function(x, name, absent = "all") {
  values <- as.character(x[[name]] %||% rep(absent, nrow(x)))
  factor(values, if (name == "sampler") sort_samplers(values) else unique(values))
}
