# A grid is a file's cells before any has a meaning:
#   cells   a character matrix, trimmed, with "" for an empty cell
#   line    each row's line in the file, or row in the sheet; `unit` says which
#   width   each row's number of fields (text files only), and `delim`, their separator
#   values  a numeric matrix of the cells that are stored as numbers (workbooks only)

delimited_grid <- function(lines, how) {
  delim <- how$delim
  if (length(lines) > 0 && grepl('^"?sep=[\t,;|:]"?[,;\t]*$', lines[1], ignore.case = TRUE)) {
    delim <- delim %||% substr(sub('^"', "", lines[1]), 5, 5)
    lines[1] <- ""
  }
  if (!any(grepl("\\S", lines))) abort_read("The file is empty.", how)
  delim <- delim %||% guess_delim(utils::head(lines[nzchar(lines)], 200))
  if (delim == " ") lines <- gsub("\\s+", " ", trimws(lines))
  records <- find_records(lines, delim)
  if (!is.na(records$stray_quote)) {
    abort_read(c(
      "Line {records$stray_quote} has a field that opens with a quote and does not end with one.",
      i = "Close the quote. A quote inside a quoted field is written twice."
    ), how)
  }
  list(cells = read_records(lines, records, delim, how), line = records$first, unit = "line",
       width = records$width, delim = delim)
}

# Where records start and how many fields each has. fread() tells neither, and errors need both.
find_records <- function(lines, delim) {
  text <- paste0(lines, "\n", collapse = "")
  bytes <- charToRaw(text)
  edge <- sprintf("[\\x%s\\n]", charToRaw(delim))
  pad <- if (delim == " ") "" else " *+"
  # A quoted field, or else its opening quote alone, which the empty group marks.
  field <- sprintf('(?:^|(?<=%s))%s"(?:(?:[^"]++|"")*+"%s(?=%s)|())', edge, pad, pad, edge)
  quotes <- gregexpr(field, text, perl = TRUE, useBytes = TRUE)[[1]]
  spans <- if (quotes[1] > 0) c(rbind(quotes, quotes + attr(quotes, "match.length"))) else integer()
  unquoted <- function(at) findInterval(at, spans) %% 2 == 0
  breaks <- which(bytes == as.raw(10))
  last <- which(unquoted(breaks))
  separators <- which(bytes == charToRaw(delim))
  record <- findInterval(separators[unquoted(separators)], breaks[last]) + 1L
  list(first = c(1L, utils::head(last, -1) + 1L), last = last,
       width = tabulate(record, length(last)) + 1L,
       stray_quote = findInterval(quotes[attr(quotes, "capture.start") > 0][1], breaks) + 1L)
}

# Records are padded to one width, which leaves fread() nothing to guess or to skip.
read_records <- function(lines, records, delim, how) {
  columns <- max(records$width)
  check_cell_count(length(records$last), columns, how)
  # The last field keeps a record of empty cells from being taken for a blank line.
  filler <- if (delim == " ") ' ""' else delim
  lines[records$last] <- paste0(lines[records$last], strrep(filler, columns - records$width),
                                delim, "0")
  if (delim == " ") lines <- sub("^ ", '"" ', lines)
  table <- tryCatch(
    data.table::fread(text = paste0(lines, "\n", collapse = ""), sep = delim, header = FALSE,
                      skip = 0, dec = if (delim == ".") "," else ".", colClasses = "character",
                      na.strings = NULL, encoding = "UTF-8", data.table = FALSE, nThread = 1,
                      showProgress = FALSE) |> suppressWarnings(),
    error = \(e) NULL
  )
  if (!identical(dim(table), c(length(records$last), columns + 1L))) {
    abort_read(c("The file does not split into fields at {.val {delim}}.",
                 i = "Check its quotes, or name the separator with {.arg delim}."), how)
  }
  cells <- gsub('""', '"', unlist(table[seq_len(columns)], use.names = FALSE), fixed = TRUE)
  matrix(trim_cells(cells), ncol = columns)
}

# The separator that gives most lines the same number of fields, and leaves fewest of the other
# separators inside them. A comma comes last because it is also a decimal mark.
guess_delim <- function(lines) {
  lines <- gsub('"[^"]*"', "q", substr(lines, 1, 1e5))
  score <- function(delim) {
    fields <- strsplit(paste0(lines, delim), delim, fixed = TRUE)
    widths <- lengths(fields)
    if (all(widths == 1)) return(0)
    usual <- widths == commonest(widths[widths > 1])
    cells <- trimws(unlist(fields[usual]))
    sum(usual) * (0.25 + mean(!grepl("[\t;|,]", cells) | looks_numeric(cells)))
  }
  scores <- vapply(c("\t", ";", "|", ","), score, 0)
  if (any(scores > 0)) return(names(which.max(scores)))
  words <- strsplit(trimws(lines), " +")
  aligned <- length(words[[1]]) > 1 && all(lengths(words) == length(words[[1]]))
  if (aligned && any(looks_numeric(unlist(words)))) " " else ","
}

commonest <- function(x) {
  values <- unique(x)
  values[which.max(tabulate(match(x, values)))]
}

workbook_grid <- function(path, sheet, how) {
  read <- list(xlsx = readxl::read_xlsx, xls = readxl::read_xls)
  format <- readxl::format_from_signature(path)
  attempt <- function(value) {
    tryCatch(value, error = function(e) {
      abort_read(c("{.file {path}} cannot be read as an Excel workbook.",
                   i = "Save it again as .xlsx or .csv, without a password."), how, parent = e)
    })
  }
  if (format == "xlsx") {
    extent <- attempt(workbook_extent(path))
    check_cell_count(extent[1], extent[2], how)
  }
  # readxl goes by the extension, and a workbook may have been given another.
  copy <- tempfile(fileext = paste0(".", format))
  on.exit(unlink(copy))
  file.copy(path, copy)
  sheets <- attempt(readxl::excel_sheets(copy))
  grids <- lapply(choose_sheets(sheet, sheets, how), function(name) {
    sheet_grid(attempt(read[[format]](
      copy, name, range = readxl::cell_limits(c(1, 1), c(NA, NA)), col_names = FALSE,
      col_types = "list", .name_repair = "minimal", progress = FALSE
    )), how)
  })
  best <- which.max(vapply(grids, \(grid) sum(looks_numeric(grid$cells)), 0))
  if (length(grids) > 1) {
    inform_read(c("Read the sheet {.val {sheets[best]}}, which has the most numbers.",
                  i = "The sheets are {.val {sheets}}. Choose another with {.arg sheet}."))
  }
  grids[[best]]
}

choose_sheets <- function(sheet, sheets, how) {
  if (is.null(sheet)) return(sheets)
  if (is.numeric(sheet)) return(sheets[check_count(sheet, max = length(sheets), call = how$call)])
  check_choice(check_string(sheet, call = how$call), sheets, arg = "sheet", call = how$call)
}

# Rows and columns of the largest sheet, as the workbook declares them. readxl allocates the whole
# rectangle, so one stray cell in a far corner would exhaust the memory.
workbook_extent <- function(path) {
  parts <- grep("^xl/worksheets/[^/]+\\.xml$", utils::unzip(path, list = TRUE)$Name, value = TRUE)
  extents <- vapply(parts, function(part) {
    connection <- unz(path, part, "rb")
    on.exit(close(connection))
    start <- rawToChar(readBin(connection, "raw", 4096))
    corner <- regmatches(start, regexec('dimension ref="[^"]*?([A-Z]+)([0-9]+)"', start,
                                        perl = TRUE, useBytes = TRUE))[[1]]
    if (length(corner) == 0) return(c(0, 0))
    c(as.double(corner[3]), Reduce(\(a, b) 26 * a + b, utf8ToInt(corner[2]) - 64))
  }, c(0, 0))
  extents[, which.max(extents[1, ] * extents[2, ])]
}

sheet_grid <- function(sheet, how) {
  check_cell_count(nrow(sheet), ncol(sheet), how)
  stored <- unlist(unname(as.list(sheet)), recursive = FALSE)
  cells <- character(length(stored))
  values <- rep(NA_real_, length(stored))
  double <- vapply(stored, is.double, TRUE)
  date <- vapply(stored, is.object, TRUE)
  values[double] <- as.double(unlist(stored[double]))
  cells[double] <- sprintf("%.15g", values[double])
  cells[date] <- sub(" 00:00:00", "", format(.POSIXct(round(values[date]), "UTC"), "%F %T"))
  cells[!double] <- vapply(stored[!double], as.character, "")
  cells[is.na(cells)] <- ""
  values[date] <- NA
  list(cells = matrix(trim_cells(cells), nrow(sheet)), values = matrix(values, nrow(sheet)),
       line = seq_len(nrow(sheet)), unit = "row")
}

slice_grid <- function(grid, rows = TRUE, columns = TRUE) {
  for (part in intersect(c("cells", "values", "number"), names(grid))) {
    grid[[part]] <- grid[[part]][rows, columns, drop = FALSE]
  }
  for (part in intersect(c("line", "width"), names(grid))) grid[[part]] <- grid[[part]][rows]
  grid
}
