# Gives the cells of a table their types. A `column` is a list of `cells` (NA where missing),
# `values` (those stored as numbers), `name`, `line` and `unit`.
type_table <- function(table, how) {
  check_text_columns(table$names, how)
  columns <- lapply(seq_along(table$names), function(j) {
    cells <- table$cells[, j]
    column <- list(cells = replace(cells, is_missing_mark(cells, how), NA), name = table$names[j],
                   values = table$values[, j], line = table$line, unit = table$unit)
    c(column, kind = column_kind(column, table$number[, j], how))
  })
  kinds <- vapply(columns, `[[`, "", "kind")
  # A column that cannot tell its own convention follows the others.
  how$delim <- table$delim
  how$marks_seen <- unique(unlist(lapply(columns[kinds == "number"], decimal_evidence)))
  how$orders_seen <- unique(unlist(lapply(columns[kinds == "date"], date_evidence)))
  parsers <- list(number = parse_numbers, date = parse_dates, label = unify_labels,
                  logical = \(column, how) as.logical(toupper(column$cells)),
                  text = \(column, how) column$cells)
  typed <- lapply(columns, \(column) parsers[[column$kind]](column, how))
  tibble::new_tibble(stats::setNames(typed, table$names), nrow = length(table$line))
}

is_missing_mark <- function(cells, how) {
  marks <- c("", "?", "na", "n/a", "n.a.", "nan", "null", "(null)", "<na>", "\\n", ".", "-", "--",
             "\u2013", "\u2014", "#n/a", "#na", "#div/0!", "#value!", "#ref!", "#name?", "#num!",
             "#null!", tolower(how$na))
  distinct <- unique(c(cells))
  cells %in% distinct[tolower(distinct) %in% marks]
}

column_kind <- function(column, number, how) {
  present <- !is.na(column$cells)
  cells <- column$cells[present]
  number <- number[present]
  if (column$name %in% how$text) return("text")
  if (mean(c(number, TRUE)) > 0.5) return("number")
  # "about 12", ">100" and "10-12" are attempts at a number, however many there are.
  attempt <- grepl("^((about|approx|around|circa|ca?)\\.? ?|[~<>]=? ?)[0-9]|^[0-9.,]+ ?(-|to|\\+)",
                   cells, ignore.case = TRUE, perl = TRUE)
  if (mean(looks_like_date(cells)) >= 0.5) return("date")
  if (any(number) && mean(number | attempt) >= 0.5) return("number")
  if (all(toupper(unique(cells)) %in% c("TRUE", "FALSE"))) "logical" else "label"
}

# `problem` and `remedy` are templates that may not refer to the caller's variables.
abort_cell <- function(column, row, problem, remedy, how) {
  place <- paste(tools::toTitleCase(column$unit), column$line[row])
  cell <- strtrim(column$cells[row], 60)
  abort_read(c(
    paste("{place}, column {.field {column$name}}: {.val {cell}}", problem),
    rlang::set_names(remedy, "i")
  ), how, line = column$line[row], column = column$name, place = place, cell = cell)
}

cell_remedy <- "Correct the cell, declare it missing with {.arg na}, or keep the column as text by
                naming it in {.arg text}."

unify_labels <- function(column, how) {
  cells <- column$cells
  spellings <- unique(cells[!is.na(cells)])
  spellings <- spellings[order(-tabulate(match(cells, spellings), length(spellings)))]
  usual <- spellings[match(tolower(spellings), tolower(spellings))]
  changed <- which(usual != spellings)
  if (length(changed) > 0) {
    inform_read("In {.field {column$name}}, read {.val {spellings[changed]}} as
                 {.val {unique(usual[changed])}}.")
  }
  usual[match(cells, spellings)]
}

currency_pattern <- "(?:[A-Z]{0,2}\\$|[\u20ac\u00a3\u00a5\u20b9]|USD|EUR|GBP|CHF)"

# What stands around the digits: a currency, a percent sign or a unit.
affix_pattern <- function() {
  paste0(currency_pattern, " ?(?=[-0-9.])|(?<=[0-9])(?: ?", currency_pattern, "| ?%| (?i:",
         unit_words, "))$")
}

bare_number <- function(x) {
  dressed <- grepl("[^-0-9.,]", x, perl = TRUE, useBytes = TRUE)
  bare <- sub("^\\((.*)\\)$", "-\\1", sub("^'", "", x[dressed]))
  bare <- sub(affix_pattern(), "", gsub("[\u2212\u2013]", "-", bare, perl = TRUE), perl = TRUE)
  x[dressed] <- gsub("\u2019", "'", bare, fixed = TRUE)
  x
}

number_pattern <- function(mark) {
  groups <- if (mark == ".") ", '" else ". '"
  grouped <- sprintf("[1-9]\\d{0,2}([%s])\\d{3}(?:\\1\\d{3})*", groups)
  lakhs <- if (mark == ".") "|[1-9]\\d?(?:,\\d\\d)+,\\d{3}" else ""
  sprintf("^[-+]?(?:(?:\\d+|%s%s)(?:[%s]\\d*)?|[%s]\\d+)(?:[eE][-+]?\\d+)?$", grouped, lakhs, mark,
          mark)
}

looks_numeric <- function(cells) {
  distinct <- unique(c(cells))
  bare <- bare_number(distinct)
  cells %in% distinct[grepl(number_pattern("."), bare, perl = TRUE) |
                        grepl(number_pattern(","), bare, perl = TRUE)]
}

# The value of each bare number if `mark` is the decimal mark, or NA if it then makes no sense.
number_under <- function(bare, mark) {
  distinct <- unique(bare)
  distinct <- distinct[grepl(number_pattern(mark), distinct, perl = TRUE)]
  digits <- gsub(if (mark == ".") "[, ']" else "[. ']", "", distinct, perl = TRUE)
  values <- as.double(chartr(",", ".", digits))
  replace(values, is.infinite(values), NA)[match(bare, distinct)]
}

both_readings <- function(column) {
  bare <- bare_number(column$cells)
  stored <- which(!is.na(column$values) & !is.na(bare))
  lapply(c("." = ".", "," = ","), function(mark) {
    replace(number_under(bare, mark), stored, as.double(column$values[stored]))
  })
}

# For each cell that makes sense under one decimal mark only, that mark.
decimal_evidence <- function(column, readings = both_readings(column)) {
  telling <- which(is.na(readings[["."]]) != is.na(readings[[","]]))
  ifelse(is.na(readings[["."]][telling]), ",", ".")
}

parse_numbers <- function(column, how) {
  readings <- both_readings(column)
  wrong <- which(!is.na(column$cells) & is.na(readings[["."]]) & is.na(readings[[","]]))
  if (length(wrong) > 0) abort_cell(column, wrong[1], "is not a number.", cell_remedy, how)
  mark <- how$decimal %||% choose_decimal(column, readings, how)
  values <- readings[[mark]]
  wrong <- which(!is.na(column$cells) & is.na(values))
  if (length(wrong) > 0) {
    abort_cell(column, wrong[1], paste0("does not fit the column's decimal mark, \"", mark, "\"."),
               "Use one decimal mark throughout, and name it with {.arg decimal} if need be.", how)
  }
  values[values %in% number_under(how$na, ".")] <- NA
  apply_affix(column, values, how)
}

choose_decimal <- function(column, readings, how) {
  evidence <- decimal_evidence(column, readings)
  if (length(evidence) > 0) return(commonest(evidence))
  unsure <- which(readings[["."]] != readings[[","]])
  if (length(unsure) == 0) return(".")
  if (length(how$marks_seen) == 1) return(how$marks_seen)
  # Semicolons separate fields where the comma is the decimal mark, and 1.250 may then be 1250.
  commas <- unsure[grepl(",", column$cells[unsure], fixed = TRUE)]
  if (length(commas) == 0 && !identical(how$delim, ";")) return(".")
  if (identical(how$delim, ",") && length(commas) == length(unsure)) {
    inform_read("In {.field {column$name}}, read the comma of {.val {column$cells[commas[1]]}} as a
                 thousands separator. If it is not, set {.code decimal = \",\"}.")
    return(".")
  }
  abort_cell(column, c(commas, unsure)[1], "could have decimals or thousands.",
             "Set {.code decimal = \".\"} or {.code decimal = \",\"}.", how)
}

# One column has one unit. Bare numbers may stand among amounts of money, but not among percentages.
apply_affix <- function(column, values, how) {
  at <- regexpr(affix_pattern(), sub("\\)$", "", column$cells), perl = TRUE)
  dressed <- which(at > 0)
  if (length(dressed) == 0) return(values)
  affix <- ifelse(is.na(values), NA, "")
  affix[dressed] <- sub("s$", "", tolower(trimws(regmatches(column$cells, at))))
  if (grepl(currency_pattern, column$cells[dressed[1]], perl = TRUE)) affix[affix %in% ""] <- NA
  usual <- commonest(affix[!is.na(affix)])
  wrong <- which(affix != usual)
  if (length(wrong) > 0) {
    abort_cell(column, wrong[1], "has another unit than the rest of the column.", cell_remedy, how)
  }
  if (identical(usual, "%")) values / 100 else values
}
