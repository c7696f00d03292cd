# From a task's predictors, or new rows like them, to the numbers that the engine takes. Only
# labels become codes here: whatever is learned from data is learned in the engine, fold by fold.

label_key <- function(labels) tolower(trimws(as.character(labels)))

# Each label takes the first spelling that occurs, and blank ones are missing.
merge_spellings <- function(labels) {
  distinct <- unique(labels)
  keys <- label_key(distinct)
  merged <- trimws(distinct)[match(keys, keys)]
  replace(merged, keys %in% "", NA)[match(labels, distinct)]
}

# A quantity has none.
category_labels <- function(predictor) {
  if (is.logical(predictor)) return(c("FALSE", "TRUE"))
  as.character(if (!is.ordered(predictor)) levels(predictor))
}

category_count <- function(predictor) length(category_labels(predictor))

as_predictor <- function(values, label, call) {
  if (all(is.na(values))) {
    warn_softcast("{.field {label}} is missing in every row, so no method can use it.", "column")
  }
  if (is.character(values)) {
    refuse_numbers_as_text(values, label, call)
    values <- merge_spellings(values)
    distinct <- unique(values[!is.na(values)])
    return(factor(values, distinct[order(label_key(distinct), method = "radix")]))
  }
  if (is.factor(values)) {
    levels(values) <- merge_spellings(levels(values))
  } else if (!is.logical(values)) {
    check_magnitude(as.double(values), label, "data", call)
  }
  values
}

refuse_numbers_as_text <- function(values, label, call) {
  filled <- which(!label_key(values) %in% c("", NA))
  is_number <- !is.na(suppressWarnings(as.numeric(values[filled])))
  if (length(filled) > 0 && mean(is_number) >= 0.8) {
    row <- filled[!is_number][1]
    abort_softcast(c(
      "{.field {label}} in {.arg data} holds numbers as text.",
      x = if (!is.na(row)) "Row {row} has {.val {values[row]}}.",
      i = "Convert it with {.fn as.numeric}, or with {.fn factor} if the numbers are labels."
    ), "column", call = call)
  }
}

check_magnitude <- function(values, label, arg, call) {
  rows <- which(abs(values) > 1e100)
  if (length(rows) > 0) {
    abort_softcast(c(
      "{.field {label}} is infinite or beyond 1e100 in {describe_rows(rows)} of {.arg {arg}}.",
      i = "Correct the value, or make it {.code NA}."
    ), "column", call = call)
  }
  values
}

# A matrix with one column per predictor. Categories are coded from 1, and an unknown one as 0.
encode_predictors <- function(task, new_data = NULL, call = caller_env()) {
  columns <- if (is.null(new_data)) {
    lapply(task$predictors, function(values) as.double(values) + is.logical(values))
  } else {
    needed <- unique(unlist(lapply(task$inputs, all.vars)))
    new_data <- check_data_frame(new_data, needed, arg = "new_data", call = call)
    values <- evaluate_inputs(task$inputs, new_data, task$formula, "new_data", call)
    Map(encode_like, values, task$predictors, names(values), list(call))
  }
  matrix(as.double(unlist(columns, use.names = FALSE)), nrow(new_data %||% task$predictors),
         length(columns), dimnames = list(NULL, names(task$predictors)))
}

encode_like <- function(values, past, label, call) {
  if (all(is.na(values))) return(rep(NA_real_, length(values)))
  if (is.factor(past) || is.logical(past)) return(encode_labels(values, past, label, call))
  same_kind <- if (is.numeric(past)) is.numeric(values) else inherits(values, class(past)[1])
  if (!same_kind) {
    abort_softcast(c(
      "{.field {label}} in {.arg new_data} is {class(values)[1]}, but was {class(past)[1]} in the
       past data.",
      i = "Convert it to the same type."
    ), "column", call = call)
  }
  if (inherits(past, "difftime")) units(values) <- units(past)
  check_magnitude(as.double(values), label, "new_data", call)
}

encode_labels <- function(values, past, label, call) {
  if (is.logical(past) && is.numeric(values) && all(values %in% c(0, 1, NA))) values <- values == 1
  known <- levels(past) %||% category_labels(past)
  keys <- label_key(values)
  codes <- replace(match(keys, label_key(known), nomatch = 0L), keys %in% c("", NA), NA)
  unknown <- which(codes == 0L)
  if (is.ordered(past) && length(unknown) > 0) {
    abort_softcast(c(
      "{.field {label}} in row {unknown[1]} of {.arg new_data} has the unknown rating
       {.val {as.character(values[unknown[1]])}}.",
      i = "Use one of {.val {known}}."
    ), "column", call = call)
  }
  codes
}
