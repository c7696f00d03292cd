#' Read a table of projects
#'
#' Reads a CSV, TSV, Excel or ARFF file as people really save them. What it leaves out or changes,
#' it reports in a message. What it cannot read for certain is an error that names the cell and the
#' argument that settles it.
#'
#' @section What is understood:
#' * **Layout.** Titles, comments and a `sep=;` line above the header are skipped. So are blank
#'   rows, a row of units, repeated headers, totals and footnotes. A line with too many or too few
#'   fields is an error. Repeated names become `name`, `name_2`, and so on.
#' * **Missing values.** An empty cell, `?`, `NA`, `n/a`, `NaN`, `null`, a dash, a full stop and
#'   Excel's error values, such as `#N/A`.
#' * **Numbers.** A decimal point or comma, thousands separators, currency signs, and numbers stored
#'   as text. `15%` is 0.15. A column of mostly numbers never turns into categories: `about 12` in
#'   it is an error.
#' * **Dates.** `2024-03-31`, `31/03/2024`, `3/31/24`, `31.03.2024` and `31 Mar 2024`, with or
#'   without a time.
#' * **Labels.** Those that differ only in case or spacing take their commonest spelling.
#' * **ARFF.** Nominal attributes are factors, with their levels in the declared order. Sparse rows
#'   are read; relational attributes and instance weights are not.
#'
#' Files over 50 MB and tables over 5 million cells are refused.
#'
#' @param path A string: the path of the file.
#' @param sheet A string or a number: the sheet of a workbook. By default the one with the most
#'   numbers.
#' @param header `NULL` to find the header, or the number of its line or row. For a file without
#'   one, `FALSE` or a character vector of column names. Not for ARFF.
#' @param na A character or numeric vector of further marks for a missing value, such as `-1`.
#' @param text A character vector: columns to keep as text, with their spelling untouched.
#' @param decimal `"."` or `","`. By default it is told from the numbers.
#' @param date_order `"dmy"`, `"mdy"` or `"ymd"`, for dates such as `01/02/2024`. By default it is
#'   told from the dates.
#' @param delim A single character that separates fields. By default a tab, semicolon, bar or comma.
#' @param encoding A string: the encoding of a text file, such as `"windows-1252"`, `"latin1"` or
#'   `"UTF-16"`.
#' @return A tibble. Its columns are double, logical, character, factor (from ARFF), `Date`, or
#'   `POSIXct` in UTC if a time of day is given.
#' @family data
#' @export
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c(
#'   "Finished projects;;;",
#'   "name;language;kloc;effort",
#'   "Billing;Java;12,5;1.250,5",
#'   "Portal;java ;3,25;310",
#'   "Archive;C;n/a;95",
#'   "Total;;15,75;1.655,5"
#' ), path)
#' read_projects(path)
read_projects <- function(path, sheet = NULL, header = NULL, na = NULL, text = NULL,
                          decimal = NULL, date_order = NULL, delim = NULL, encoding = "UTF-8") {
  check_string(path)
  how <- reading_options(header, na, text, decimal, date_order, delim, encoding)
  check_readable(path, how)
  if (!is.na(readxl::format_from_signature(path))) {
    return(type_table(find_table(workbook_grid(path, sheet, how), how), how))
  }
  if (!is.null(sheet)) abort_read("{.arg sheet} is for workbooks, and this is a text file.", how)
  lines <- decode_lines(path, how)
  if (is_arff(path, lines)) return(parse_arff(lines, how))
  type_table(find_table(delimited_grid(lines, how), how), how)
}

read_limits <- list(bytes = 50e6, cells = 5e6)

reading_options <- function(header, na, text, decimal, date_order, delim, encoding,
                            call = caller_env()) {
  if (!is.null(na) && !is.atomic(na)) abort_argument(na, "a vector of marks", "na", call)
  if (!is.null(text) && !is.character(text)) abort_argument(text, "column names", "text", call)
  if (!is.null(decimal)) decimal <- check_choice(decimal, c(".", ","), call = call)
  if (!is.null(date_order)) {
    date_order <- check_choice(date_order, c("dmy", "mdy", "ymd"), call = call)
  }
  list(header = check_header(header, call), na = trim_cells(as.character(na[!is.na(na)])),
       text = text, decimal = decimal, date_order = date_order, delim = check_delim(delim, call),
       encoding = check_string(encoding, call = call), call = call)
}

check_header <- function(header, call) {
  if (is.null(header) || isTRUE(header)) return(NULL)
  if (isFALSE(header)) return(character())
  if (all(is.character(header), length(header) > 0) && !anyNA(header)) return(header)
  if (is.numeric(header)) return(check_count(header, call = call))
  abort_argument(header, "a line number, column names or FALSE", "header", call)
}

check_delim <- function(delim, call) {
  if (is.null(delim)) return(NULL)
  if (rlang::is_string(delim) && grepl("^[\t !#-/:-@^`|~]$", delim, perl = TRUE)) return(delim)
  abort_argument(delim, "a tab, a space or one punctuation mark", "delim", call)
}

abort_read <- function(message, how, ..., envir = parent.frame()) {
  abort_softcast(message, "read", ..., call = how$call, envir = envir)
}

inform_read <- function(message, envir = parent.frame()) {
  inform_softcast(message, "read", envir = envir)
}

check_readable <- function(path, how) {
  if (dir.exists(path)) abort_read("{.file {path}} is a folder; {.arg path} must be a file.", how)
  if (file.access(path, 4) != 0) {
    abort_read(c(
      "{.file {path}} does not exist or cannot be opened.",
      i = suggest_spelling(basename(path), list.files(dirname(path)))
    ), how)
  }
  if (file.size(path) > read_limits$bytes) {
    abort_read(c("{.file {path}} is over the limit of {read_limits$bytes / 1e6} MB.",
                 i = "Read it with {.fn data.table::fread}, or keep only the rows you need."), how)
  }
}

check_cell_count <- function(rows, columns, how) {
  if (as.double(rows) * columns > read_limits$cells) {
    abort_read(c(
      "The table spans {rows} row{?s} and {columns} column{?s}, which is over the limit of
       {read_limits$cells / 1e6} million cells.",
      i = "Delete stray cells, or keep only the rows and columns you need."
    ), how)
  }
}

decode_lines <- function(path, how) {
  bytes <- readBin(normalizePath(path), "raw", file.size(path))
  text <- tryCatch(iconv(list(bytes), how$encoding, "UTF-8"), error = \(e) NA_character_)
  if (is.na(text) || !validUTF8(text)) {
    abort_read(c(
      "{.file {path}} is neither an Excel workbook nor text in {how$encoding}.",
      i = "If it is text, name its {.arg encoding}, such as {.code encoding = \"windows-1252\"} or
           {.code encoding = \"UTF-16\"}."
    ), how)
  }
  # By bytes, because R's matching by characters takes quadratic time on one long string.
  text <- gsub("\r\n?", "\n", text, perl = TRUE, useBytes = TRUE)
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "UTF-8"
  gsub("^\ufeff+|\u001a", "", lines, perl = TRUE)
}

# Spaces of every kind, line breaks and zero-width marks inside a cell become one plain space.
trim_cells <- function(x) {
  odd <- grepl("[^!-~]", x, perl = TRUE, useBytes = TRUE)
  x[odd] <- trimws(gsub("[\\s\u00a0\u2000-\u200b\u202f\u3000\ufeff]+", " ", x[odd], perl = TRUE))
  x
}

# Every column gets a name of its own.
repair_names <- function(names) {
  blank <- !nzchar(names)
  names[blank] <- paste0("column_", which(blank))
  repeated <- duplicated(names)
  if (any(repeated)) {
    # Seeding the list with name_1 makes the second occurrence name_2.
    taken <- setdiff(paste0(unique(names[repeated]), "_1"), names)
    names <- utils::tail(make.unique(c(taken, names), sep = "_"), length(names))
    inform_read("Told repeated column names apart: {.field {names[repeated]}}.")
  }
  names
}

check_text_columns <- function(names, how) {
  if (length(how$text) > 0) {
    check_choice(how$text, names, several = TRUE, arg = "text", call = how$call)
  }
}
