# Weka's ARFF format. foreign::read.arff() would sort the levels, which are often ratings.

is_arff <- function(path, lines) {
  grepl("\\.arff$", path, ignore.case = TRUE) ||
    any(grepl("^\\s*@attribute\\s", utils::head(lines, 1000), ignore.case = TRUE))
}

parse_arff <- function(lines, how) {
  if (!is.null(how$header)) abort_read("{.arg header} is not for ARFF files.", how)
  source <- mask_quotes(lines, how)
  start <- find_data_section(source$lines, how)
  header <- source$lines[seq_len(start - 1)]
  declared <- which(nzchar(header) & !grepl("^@relation(?![a-z])", header, TRUE, perl = TRUE))
  attributes <- lapply(declared, parse_attribute, source = source, how = how)
  if (length(attributes) == 0) abort_read("The file declares no {.code @attribute}.", how)
  names <- repair_names(vapply(attributes, `[[`, "", "name"))
  check_text_columns(names, how)
  rows <- which(nzchar(source$lines) & seq_along(lines) > start)
  rows <- rows[grepl("[^, ]", source$lines[rows])]
  if (length(rows) == 0) abort_read("The file has no rows after {.code @data}.", how)
  check_cell_count(length(rows), length(names), how)
  tokens <- split_arff_rows(source$lines[rows], rows, attributes, how)
  columns <- lapply(seq_along(names), function(j) {
    cells <- unmask(tokens[, j], source)
    cells[tokens[, j] %in% c("?", "") | cells %in% how$na] <- NA
    column <- list(cells = cells, name = names[j], line = rows, unit = "line")
    arff_column(column, attributes[[j]], how)
  })
  tibble::new_tibble(stats::setNames(columns, names), nrow = length(rows))
}

# Drops comments and puts a numbered token in the place of each quoted value, so that the rest of
# the parser need not care what stands between quotes. An apostrophe inside a word quotes nothing.
mask_quotes <- function(lines, how) {
  lines <- gsub("\001", " ", lines, fixed = TRUE)
  pattern <- paste0("%.*|(?<![^\\s,{])",
                    "(?:'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\")",
                    "(?![^\\s,{}%])")
  busy <- grep("['\"%]", lines)
  found <- gregexpr(pattern, lines[busy], perl = TRUE)
  pieces <- regmatches(lines[busy], found)
  quoted <- as.character(unlist(pieces))
  tokens <- ifelse(startsWith(quoted, "%"), "", paste0("\001", seq_along(quoted)))
  owner <- factor(rep(seq_along(busy), lengths(pieces)), seq_along(busy))
  if (length(quoted) > 0) regmatches(lines[busy], found) <- split(tokens, owner)
  open <- grep("(^|[\\s,{])['\"]", lines, perl = TRUE)
  if (length(open) > 0) abort_read("Line {open[1]} opens a quote and does not close it.", how)
  list(lines = trim_cells(lines), quoted = unescape_arff(quoted))
}

unescape_arff <- function(quoted) {
  text <- substr(quoted, 2, nchar(quoted) - 1)
  single <- startsWith(quoted, "'")
  text[single] <- gsub("(?<!\\\\)''", "'", text[single], perl = TRUE)
  text[!single] <- gsub('(?<!\\\\)""', '"', text[!single], perl = TRUE)
  trim_cells(gsub("\\\\(?:[nrt]|(.))", "\\1", gsub("(?<!\\\\)\\\\[nrt]", " ", text, perl = TRUE),
                  perl = TRUE))
}

unmask <- function(tokens, source) {
  masked <- grep("^\001[0-9]+$", tokens)
  tokens[masked] <- source$quoted[as.integer(substring(tokens[masked], 2))]
  tokens
}

find_data_section <- function(lines, how) {
  start <- grep("^@data,*$", lines, ignore.case = TRUE)
  if (length(start) == 0) abort_read("The file has no {.code @data} line, so it is not ARFF.", how)
  if (length(start) > 1) {
    abort_read(c("The file has more than one data block, at lines {start}.",
                 i = "ARFF allows one. Save each block as a file of its own."), how)
  }
  start
}

parse_attribute <- function(line, source, how) {
  pattern <- paste0("^@attribute ([^ {]+) ?",
                    "(?:\\{(.*)\\}|(?<= )(numeric|real|integer|string|date)\\b ?(.*))$")
  text <- source$lines[line]
  parts <- regmatches(text, regexec(pattern, text, ignore.case = TRUE, perl = TRUE))[[1]]
  type <- tolower(parts[4])
  # Old files give the range of a number in brackets, which says nothing about how to read it.
  if (length(parts) == 0 || (type != "date" && !grepl("^([[(].*[])])?$", parts[5]))) {
    abort_read(c(
      "Line {line} is no ARFF declaration.",
      i = "Write {.code @attribute name type}, where the type is numeric, integer, real, string,
           date or a list of levels in braces. Quote a name that has spaces."
    ), how)
  }
  attribute <- list(name = unmask(parts[2], source), type = type, format = unmask(parts[5], source))
  if (type == "") {
    levels <- split_values(parts[3], if (grepl(",", parts[3], fixed = TRUE)) "," else " ")[[1]]
    attribute$tokens <- levels[nzchar(levels)]
    if (any(grepl(".\001|\001[0-9]+ ", levels))) {
      abort_read("Line {line} needs a comma between each two levels.", how)
    }
    attribute$levels <- unique(unmask(setdiff(attribute$tokens, "?"), source))
  }
  attribute
}

split_values <- function(rows, separator) {
  pattern <- if (separator == ",") " ?, ?" else " ?, ?| "
  strsplit(paste0(gsub(pattern, ",", trimws(rows), perl = TRUE), ","), ",", fixed = TRUE)
}

# Values are separated by commas, or else by white space too. Returns a matrix of tokens.
split_arff_rows <- function(rows, line, attributes, how) {
  width <- length(attributes)
  values <- split_values(rows, ",")
  short <- lengths(values) < width & !grepl(",", rows, fixed = TRUE)
  values[short] <- split_values(rows[short], " ")
  sparse <- grep("^\\{.*\\}$", rows)
  zeros <- vapply(attributes, \(attribute) c(attribute$tokens, "0")[1], "")
  values[sparse] <- Map(expand_sparse_row, rows[sparse], line[sparse], list(zeros), list(how))
  if (all(lengths(values) == width + 1 & endsWith(rows, ","))) {
    values <- lapply(values, utils::head, width)
  }
  wrong <- which(lengths(values) != width)[1]
  if (!is.na(wrong)) {
    abort_read(c("Line {line[wrong]} has {length(values[[wrong]])} value{?s}, but {width}
                  attribute{?s} {?is/are} declared.",
                 i = "Quote a value that has a comma, and write {.code ?} for a missing one."), how)
  }
  tokens <- matrix(unlist(values), ncol = width, byrow = TRUE)
  joined <- row(tokens)[grepl(".\001|\001[0-9]+ ", tokens, perl = TRUE)]
  if (length(joined) > 0) abort_read("Line {line[min(joined)]} lacks a comma beside a quote.", how)
  tokens
}

# What a sparse row leaves out is zero, or a nominal attribute's first level.
expand_sparse_row <- function(row, line, zeros, how) {
  pairs <- split_values(substr(row, 2, nchar(row) - 1), ",")[[1]]
  pairs <- pairs[nzchar(pairs)]
  index <- match(sub(" .*", "", pairs), seq_along(zeros) - 1L)
  if (anyNA(index) || anyDuplicated(index) || !all(grepl(" ", pairs, fixed = TRUE))) {
    abort_read("Line {line} is a sparse row, so each entry must be a new column number from 0 to
                {length(zeros) - 1}, a space and a value.", how)
  }
  replace(zeros, index, sub("^[^ ]+ ", "", pairs))
}

arff_column <- function(column, attribute, how) {
  if (attribute$type == "string" || column$name %in% how$text) return(column$cells)
  if (attribute$type == "") return(arff_factor(column, attribute$levels, how))
  column$cells[is_missing_mark(column$cells, how)] <- NA
  if (attribute$type != "date") {
    how$decimal <- how$decimal %||% "."
    return(parse_numbers(column, how))
  }
  # The format gives the order of the parts. Files write DD for dd, so only M has to be a capital.
  order <- paste(unique(strsplit(tolower(gsub("[^yYMdD]", "", attribute$format)), "")[[1]]),
                 collapse = "")
  if (order %in% c("dmy", "mdy", "ymd")) how$date_order <- order
  if (grepl("^yyyyMMdd$", attribute$format, ignore.case = TRUE)) {
    column$cells <- sub("^(\\d{4})(\\d\\d)(\\d\\d)$", "\\1-\\2-\\3", column$cells)
  }
  parse_dates(column, how)
}

arff_factor <- function(column, levels, how) {
  code <- match(column$cells, levels)
  code[is.na(code)] <- match(tolower(column$cells[is.na(code)]), tolower(levels))
  wrong <- which(is.na(code) & !is.na(column$cells))[1]
  if (!is.na(wrong)) {
    abort_cell(column, wrong, "is not a declared level.",
               c(suggest_spelling(column$cells[wrong], levels), cell_remedy), how)
  }
  factor(levels[code], setdiff(levels, how$na))
}
