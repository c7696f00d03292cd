# Finds the table in a grid: its header, and the rows that are projects. The result is the grid cut
# down to those rows, with `names`.
find_table <- function(grid, how) {
  if (all(grid$cells == "")) abort_read("The table is empty.", how)
  grid <- slice_grid(grid, rowSums(grid$cells != "") > 0)
  grid$number <- array(looks_numeric(grid$cells), dim(grid$cells))
  grid <- if (is.character(how$header)) name_columns(grid, how) else split_header(grid, how)
  grid <- drop_rows(grid, vacant_rows(grid, how), "empty but for missing marks")
  grid <- drop_rows(grid, note_rows(grid), "a note")
  grid <- drop_rows(grid, summary_rows(grid, how), "a total or an average")
  if (nrow(grid$cells) == 0) abort_read("The table has a header but no rows.", how)
  if (!is.null(grid$width)) check_widths(grid, how)
  used <- nzchar(grid$names) | colSums(grid$cells != "") > 0
  grid <- slice_grid(grid, columns = used)
  grid$names <- repair_names(grid$names[used])
  grid
}

name_columns <- function(grid, how) {
  used <- range(which(colSums(grid$cells != "") > 0))
  columns <- if (is.null(grid$width)) used[1]:used[2] else seq_len(commonest(grid$width))
  if (!length(how$header) %in% c(0, length(columns))) {
    abort_read("{.arg header} has {length(how$header)} name{?s}, but the table has
                {length(columns)} column{?s}.", how)
  }
  grid$names <- character(ncol(grid$cells))
  if (length(how$header) > 0) grid$names[columns] <- how$header
  grid$header_width <- length(columns)
  grid
}

split_header <- function(grid, how) {
  row <- if (is.null(how$header)) find_header(grid, how) else match(how$header, grid$line)
  if (is.na(row)) abort_read("{.arg header} names {grid$unit} {how$header}, which is empty.", how)
  if (row > 1 && is.null(how$header)) {
    inform_read("Took {grid$unit} {grid$line[row]} as the header and skipped what is above it.")
  }
  grid$names <- grid$cells[row, ]
  grid$header_width <- grid$width[row]
  grid <- slice_grid(grid, -seq_len(row))
  repeated <- colSums(t(grid$cells) != grid$names) == 0
  grid <- drop_rows(grid, which(repeated), "a repeated header")
  drop_rows(grid, if (has_unit_row(grid, how)) 1, "a row of units")
}

drop_rows <- function(grid, rows, what) {
  if (length(rows) == 0) return(grid)
  inform_read("Left out {grid$unit}{cli::qty(length(rows))}{?s} {grid$line[rows]} as {what}.")
  slice_grid(grid, -rows)
}

# Judged by the lower half of the rows too, since titles may outnumber the projects.
numeric_columns <- function(grid, words) {
  mostly <- function(rows) {
    numbers <- colSums(grid$number[rows, , drop = FALSE])
    numbers > 0 & numbers >= colSums(words[rows, , drop = FALSE])
  }
  mostly(TRUE) | mostly(seq_len(nrow(words)) > nrow(words) / 2)
}

word_cells <- function(grid, how) {
  !grid$number & !is_missing_mark(grid$cells, how) & !looks_like_date(grid$cells)
}

# The header is the fullest row that has words where the rows below it have numbers.
find_header <- function(grid, how) {
  top <- slice_grid(grid, seq_len(min(nrow(grid$cells), 500)))
  words <- word_cells(top, how)
  numeric <- numeric_columns(top, words)
  filled <- rowSums(top$cells != "")
  remark <- grepl("^(#|%|//)|:$", top$cells[, 1]) & !(filled > 1 & top$cells[, 1] == "#")
  if (!any(numeric)) return(which.max((filled > max(filled) / 2) * (2 - remark)))
  numbers <- rowSums(top$number[, numeric, drop = FALSE])
  labels <- rowSums(words[, numeric, drop = FALSE])
  usual <- stats::median(filled[numbers > 0])
  first_project <- c(which(numbers > labels & filled >= usual & !remark), Inf)[1]
  candidates <- which(labels > 0 & filled > usual / 2 & seq_along(filled) < first_project &
                        (numbers == 0 | top$line == top$line[1] & labels >= numbers |
                           labels > numbers))
  if (length(candidates) == 0) abort_no_header(grid, how)
  if (!all(remark[candidates])) candidates <- candidates[!remark[candidates]]
  # A header may leave a corner cell empty, so only the labels of numeric columns count at first.
  candidates <- candidates[labels[candidates] == max(labels[candidates])]
  candidates <- candidates[filled[candidates] == max(filled[candidates])]
  last_header(top, candidates, numeric)
}

# Of equally full rows, those set apart above are export details and one just below holds units.
last_header <- function(grid, candidates, numeric) {
  row <- candidates[length(candidates)]
  above <- candidates[grid$line[candidates] == grid$line[row] - 1]
  labels <- grid$cells[row, numeric]
  unlike_names <- all(looks_like_unit(labels)) || all(grepl("[0-9]", labels))
  if (length(above) > 0 && (unlike_names || sum(grid$cells[row, ] != "") > 2)) above else row
}

abort_no_header <- function(grid, how) {
  abort_read(c(
    "Found no header: no {grid$unit} above the numbers has names for them.",
    i = "Give its {grid$unit} number, as in {.code header = {grid$line[1]}}.",
    i = "If there is none, give the column names as {.arg header}, or {.code header = FALSE}."
  ), how)
}

unit_words <- paste0(
  "(person|man|staff|work)?[- ]?(hours?|hrs?|days?|weeks?|months?|years?|yrs?)|h|d|[pm][dhmy]|",
  "k?s?loc|kdsi|lines|[au]?fps?|points|count|number|people|persons|fte|percent|units?|",
  "k?(usd|eur|gbp)"
)

looks_like_unit <- function(x) {
  grepl(paste0("^[[(].*[])]$|^k?[%#$\u20ac\u00a3]$|^[^0-9]*\\b(", unit_words, ")\\b[^0-9]*$"), x,
        ignore.case = TRUE, perl = TRUE)
}

has_unit_row <- function(grid, how) {
  if (nrow(grid$cells) < 2 || any(grid$number[1, ])) return(FALSE)
  top <- slice_grid(grid, seq_len(min(nrow(grid$cells), 500)))
  words <- word_cells(top, how)
  numeric <- numeric_columns(top, words)
  labels <- grid$cells[1, numeric & words[1, ]]
  unnamed <- any(!numeric & nzchar(grid$names)) && !any(words[1, !numeric])
  length(labels) > 0 &&
    (mean(looks_like_unit(labels)) >= 0.5 || (unnamed && !any(grepl("[0-9]", labels))))
}

# In a single column such a row is a missing value, and stays.
vacant_rows <- function(grid, how) {
  known <- array(!is_missing_mark(grid$cells, how), dim(grid$cells))
  if (ncol(known) > 1) which(rowSums(known) == 0)
}

# Comments anywhere, and lone lines of text at the end that are set apart or read like a footnote.
note_rows <- function(grid) {
  if (sum(nzchar(grid$names)) == 1 || nrow(grid$cells) == 0) return(integer())
  first <- first_filled(grid$cells)
  wordy <- rowSums(grid$number) == 0
  lone <- wordy & rowSums(grid$cells != "") == 1
  misfit <- if (is.null(grid$width)) FALSE else grid$width != grid$header_width
  comment <- grepl("^(#|%|//)( |#|%|$)", first) & (lone | wordy & misfit)
  footnote <- grepl("^[*(`]|:|^(notes?|source|generated|exported|end of|page)\\b", first,
                    ignore.case = TRUE)
  at_end <- rev(cumsum(rev(!lone)) == 0)
  which(comment | at_end & cumsum(at_end & (footnote | c(FALSE, diff(grid$line) > 1))) > 0)
}

first_filled <- function(cells) {
  cells[cbind(seq_len(nrow(cells)), max.col(cells != "", "first"))]
}

# A plain "Total" among the last rows is taken at its word. Any other row has to add up, since
# "Total Recall" may be a project and "Average" a rating.
summary_rows <- function(grid, how) {
  rows <- nrow(grid$cells)
  if (rows < 2) return(integer())
  label <- tolower(first_filled(ifelse(grid$number, "", grid$cells)))
  hinted <- grepl("\\b((sub)?totals?|sum|summe|gesamt|average|avg|mean|median)\\b", label)
  hinted <- hinted & !(grepl("^(average|avg|mean|median)$", label) & duplicated(label))
  unlabelled <- rows > 3 && label[rows] == "" &&
    any(grid$cells[rows, ] == "" & grid$cells[1, ] != "")
  hinted[rows] <- hinted[rows] || unlabelled
  plain <- grepl("^((grand|overall) )?(totals?|sum|summe|gesamt) ?(:|\\(.*\\))?$", label) &
    rev(cumsum(rev(!hinted)) == 0)
  category <- sum(label == label[rows]) >= rows / 2 + 1
  found <- which(grepl("^sub-? ?totals?\\b", label) | plain & !category)
  for (row in utils::tail(setdiff(which(hinted), found), 50)) {
    if (sums_up(grid, row, found, label[row])) found <- c(found, row)
  }
  sort(found)
}

sums_up <- function(grid, row, summaries, label) {
  above <- setdiff(seq_len(row - 1), summaries)
  section <- above[above > max(0, summaries[summaries < row])]
  columns <- which(grid$number[row, ])
  statistic <- if (grepl("median", label)) {
    stats::median
  } else if (grepl("average|avg|mean", label)) {
    mean
  } else {
    sum
  }
  agrees <- function(column, rows, mark) {
    values <- number_under(bare_number(grid$cells[c(row, rows), column]), mark)
    sum(!is.na(values)) > 2 &&
      isTRUE(abs(statistic(values[-1], na.rm = TRUE) - values[1]) <= 1e-3 * abs(values[1]))
  }
  trials <- expand.grid(rows = list(above, section), mark = c(".", ","), stringsAsFactors = FALSE)
  length(columns) > 0 && any(mapply(function(rows, mark) {
    mean(vapply(columns, agrees, TRUE, rows, mark)) > 0.5
  }, trials$rows, trials$mark))
}

# Empty fields after the last name are harmless only if every line has them: on a single line they
# may be the sign of a stray separator, which has pushed its values into the wrong columns.
check_widths <- function(grid, how) {
  expected <- grid$header_width
  named <- max(which(nzchar(grid$names)), if (is.character(how$header)) expected)
  spilt <- rowSums(grid$cells[, -seq_len(expected), drop = FALSE] != "") > 0
  padded <- grid$width > expected & any(grid$width != grid$width[1])
  wrong <- which(grid$width < named | spilt | padded & any(grid$width <= expected))[1]
  if (is.na(wrong)) return(invisible())
  abort_read(c(
    "Line {grid$line[wrong]} has {grid$width[wrong]} field{?s}, but the table has {expected}.",
    i = "Fields are separated by {.val {grid$delim}}. Put quotes around one that contains it, and
         leave a missing one empty.",
    i = "If the header or the separator was mistaken, set {.arg header} or {.arg delim}."
  ), how)
}
