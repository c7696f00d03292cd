# The side inputs of the COCOMO learners: from a user's columns to sizes and multipliers.

cocomo_key <- function(labels) gsub("[[:space:]_.()-]", "", tolower(as.character(labels)))

size_names_in_thousands <- c("kloc", "ksloc", "kdsi", "equivphyskloc", "sizekloc")
size_names <- c(size_names_in_thousands, "loc", "sloc", "size")
mode_names <- c("mode", "devmode")

# The reader of one model. Its columns are the size, what the scale factors add to the exponent,
# and each driver's multiplier, which is NA if the formula leaves the driver out.
cocomo_input <- function(model) {
  function(task, data, arg, call) {
    form <- cocomo_form(model)
    used <- cocomo_columns(task, model, call)
    # New rows may spell the names differently.
    column_for <- function(role, aliases = form$aliases[[role]]) {
      spellings <- c(cocomo_key(used[[role]]), role, aliases)
      require_column(find_column(spellings, names(data), arg, call), used[[role]], data, arg, call)
    }
    rated <- function(driver, table, lowest) {
      if (is.na(used[[driver]])) return(rep(NA_real_, nrow(data)))
      column <- column_for(driver)
      driver_values(data[[column]], table[driver, ], lowest, column, arg, call)
    }
    read <- function(table, lowest) {
      values <- lapply(rownames(table), rated, table, lowest)
      matrix(as.double(unlist(values)), nrow(data))
    }
    if (arg == "data") check_positive(task$y, "effort", task$target, arg, call)
    size <- column_for("kloc", size_names_in_thousands)
    cbind(check_positive(data[[size]], "size", size, arg, call),
          rowSums(read(form$scale_factors, 0)) / 100, read(form$multipliers, 0.01))
  }
}

# The task's column for the size and each driver.
cocomo_columns <- function(task, model, call) {
  form <- cocomo_form(model)
  predictors <- unique(unlist(lapply(task$inputs, all.vars)))
  drivers <- c(rownames(form$scale_factors), rownames(form$multipliers))
  among <- function(columns) {
    vapply(drivers, function(driver) {
      find_column(c(driver, form$aliases[[driver]]), columns, "data", call)
    }, "")
  }
  used <- among(predictors)
  # Only a formula that spells its predictors out can mean to do without a column.
  lacking <- is.na(used) & (drivers %in% rownames(form$scale_factors) |
                              ("." %in% all.vars(task$formula) & is.na(among(names(task$data)))))
  other <- cocomo_form(setdiff(cocomo_models, model))
  telltales <- setdiff(c(rownames(other$multipliers), rownames(other$scale_factors)),
                       c(drivers, unlist(form$aliases), "team"))
  mistaken <- anyNA(used) && sum(cocomo_key(predictors) %in% telltales) > 1
  if (any(lacking) || mistaken || all(is.na(used))) {
    absent <- drivers[if (any(lacking)) lacking else is.na(used)]
    abort_softcast(c(
      "{form$title} needs {.field {absent}} among the predictors of {.val {task$name}}.",
      i = if (mistaken) {
        "Its columns are those of {other$title}: give the learner
         {.code model = \"{setdiff(cocomo_models, model)}\"}."
      } else {
        "Add or rename the columns. To count multipliers as nominal, list the others in the
         formula, as in {.code effort ~ kloc + rely + cplx}."
      }
    ), "column", call = call, absent = absent)
  }
  c(kloc = size_column(task, predictors, call), used)
}

size_column <- function(task, predictors, call) {
  column <- find_column(size_names, predictors, "data", call)
  if (is.na(column)) {
    abort_softcast(c("COCOMO needs a size among the predictors of {.val {task$name}}.",
                     i = "Name it {.field kloc}, in thousands of lines of code."), "column",
                   call = call)
  }
  sizes <- check_positive(task$data[[column]], "size", column, "data", call)
  if (!cocomo_key(column) %in% size_names_in_thousands && stats::median(sizes) > 1000) {
    abort_softcast(c(
      "{.field {column}} in {.arg data} seems to count lines, and COCOMO takes thousands of lines.",
      i = "Add a predictor {.field kloc} that holds {.code {column} / 1000}."
    ), "column", call = call)
  }
  column
}

# The column with the first of `spellings` that occurs, or NA.
find_column <- function(spellings, columns, arg, call) {
  keys <- cocomo_key(columns)
  found <- columns[keys %in% utils::head(intersect(spellings, keys), 1)]
  if (length(found) > 1) {
    abort_softcast(c("The columns {.field {found}} of {.arg {arg}} mean the same to COCOMO.",
                     i = "Keep one of them."), "column", call = call)
  }
  c(found, NA_character_)[1]
}

require_column <- function(found, wanted, data, arg, call) {
  if (is.na(found)) check_data_frame(data, wanted, arg = arg, call = call)
  check_plain_column(data[[found]], found, data, arg, call)
  found
}

abort_cells <- function(values, faulty, what, column, remedy, arg, call) {
  rows <- which(faulty)
  value <- as.vector(values[rows[1]])
  abort_softcast(c(
    if (label_key(value) %in% c("", NA)) {
      "{.field {column}} is missing in row {rows[1]} of {.arg {arg}}."
    } else {
      "{.field {column}} in row {rows[1]} of {.arg {arg}} is {.val {value}}, which is not {what}."
    },
    x = if (length(rows) > 1) "Also check {describe_rows(rows[-1])}.",
    i = "{remedy}"
  ), "column", call = call, column = column, rows = rows)
}

check_positive <- function(values, what, column, arg, call) {
  if (!is.numeric(values) && !all(is.na(values))) {
    abort_softcast(c("{.field {column}} in {.arg {arg}} must be numbers, not {class(values)[1]}.",
                     i = "Convert it with {.fn as.numeric}."), "column", call = call)
  }
  faulty <- !is.finite(values) | values <= 0
  if (any(faulty)) {
    abort_cells(values, faulty, "a positive number", column,
                paste("COCOMO needs a positive", what, "for every project."), arg, call)
  }
  as.double(values)
}

# The position in `spellings` of each label.
match_spelling <- function(labels, spellings) {
  distinct <- unique(labels)
  positions <- rep(seq_along(spellings), lengths(spellings))
  positions[match(cocomo_key(distinct), unlist(spellings))][match(labels, distinct)]
}

# `levels` is the driver's row of its table. Numbers stand for themselves, also between levels.
driver_values <- function(values, levels, lowest, column, arg, call) {
  numbers <- values
  if (!is.numeric(values)) {
    numbers <- levels[match_spelling(values, cocomo_ratings)]
    unrated <- is.na(numbers)
    numbers[unrated] <- suppressWarnings(as.numeric(as.character(values[unrated])))
  }
  faulty <- is.na(numbers) | numbers < lowest | numbers > 10
  # Ratings numbered from 1 to 6 would pass for multipliers, and give absurd estimates.
  if (!any(faulty) && all(numbers == round(numbers))) faulty <- numbers > 1
  if (any(faulty)) {
    valid <- !is.na(levels)
    remedy <- sprintf("Use %s, or a value such as theirs: %s.",
                      toString(names(cocomo_ratings)[valid]), toString(levels[valid]))
    abort_cells(values, faulty, "one of its ratings", column, remedy, arg, call)
  }
  as.double(numbers)
}

# The mode of each project, from 0. It need not be a predictor.
cocomo_mode_input <- function(task, data, arg, call) {
  column <- find_column(mode_names, names(data), arg, call)
  if (is.na(column)) {
    abort_softcast(c(
      "Stock COCOMO-81 needs a column {.field mode} in {.arg {arg}} for {.val {task$name}}.",
      i = "Add it, or give all projects one mode: {.code learner_cocomo(mode = \"organic\")}."
    ), "column", call = call)
  }
  modes <- match_spelling(check_plain_column(data[[column]], column, data, arg, call), cocomo_modes)
  if (anyNA(modes)) {
    abort_cells(data[[column]], is.na(modes), "a mode", column,
                "Use organic, semidetached or embedded.", arg, call)
  }
  as.matrix(modes - 1)
}
