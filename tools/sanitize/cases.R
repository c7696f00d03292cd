# Writes every registered method, with awkward tables to run it on, for tools/sanitize/driver.cpp.
# Usage, from the package root: Rscript tools/sanitize/cases.R file

softcast <- new.env(parent = asNamespace("softcast"))
for (file in Sys.glob("tests/testthat/helper-*.R")) sys.source(file, softcast)

record <- function(kind, parts = list(), ...) list(kind = kind, parts = unname(parts), ...)

# The kind; the fields, each with its name, type, length and values; then the parts.
record_words <- function(x) {
  quoted <- function(text) encodeString(text, quote = '"')
  fields <- Filter(Negate(is.null), x[!names(x) %in% c("kind", "parts")])
  field_words <- function(name, value) {
    if (is.character(value)) return(c(quoted(name), "texts", length(value), quoted(value)))
    c(quoted(name), "numbers", length(value), sub("NA", "NaN", sprintf("%.17g", as.double(value))))
  }
  c(quoted(x$kind), length(fields), unlist(Map(field_words, names(fields), fields)),
    length(x$parts), unlist(lapply(x$parts, record_words)))
}

table_record <- function(name, table) {
  columns <- Map(\(name, labels) record(name, labels = as.character(labels)),
                 names(table$categories), table$categories)
  side <- Map(\(name, values) record(name, values = values), names(table$side), table$side)
  record(name, list(record("columns", columns), record("side", side)), x = table$x, y = table$y)
}

awkward_tables <- function(table) {
  rows <- function(i) {
    list(x = table$x[i, , drop = FALSE], categories = table$categories, y = table$y[i],
         side = lapply(table$side, \(values) values[i, , drop = FALSE]))
  }
  with_x <- function(x) {
    categories <- stats::setNames(vector("list", ncol(x)), sprintf("x%d", seq_len(ncol(x))))
    replace(rows(seq_len(nrow(x))), c("x", "categories"), list(x, categories))
  }
  waves <- function(n, p) matrix(2 + sin(seq_len(n * p)^2), n, p)
  list(
    ordinary = rows(seq_len(min(24, length(table$y)))),
    one_row = rows(1), two_rows = rows(1:2), same_rows = rows(rep(1, 6)), ties = rows(rep(1:3, 4)),
    constant_y = replace(rows(1:8), "y", list(rep(max(table$y), 8))),
    no_columns = with_x(waves(6, 0)), constant_columns = with_x(matrix(1, 6, 2)),
    wide = with_x(waves(5, 9)), collinear = with_x(waves(9, 1) %*% t(c(1, 2, -1))),
    gaps = with_x(cbind(NA, c(1, rep(NA, 7)), c(NA, 0:6))),
    extreme = with_x(waves(9, 3) %*% diag(c(1e300, 1e-300, -1e150)))
  )
}

# One case for each learner or preprocessor and each kind of task that it serves.
cases_of <- function(name, role) {
  spec <- softcast:::as_spec(name, role)
  lapply(spec$types, function(type) {
    partner <- if (role == "learner") "none" else if (type == "effort") "lreg" else "logistic"
    method <- list(spec, softcast:::as_spec(partner, setdiff(c("preprocessor", "learner"), role)))
    if (role == "learner") method <- rev(method)
    tables <- awkward_tables(softcast:::engine_table(softcast$task_for(spec, type), spec$side))
    record(paste(role, name, "for", type), c(
      lapply(method, softcast:::spec_record, type),
      list(record("tables", Map(table_record, names(tables), tables)))
    ))
  })
}

methods <- softcast::list_methods()
cases <- unlist(Map(cases_of, methods$name, methods$role), recursive = FALSE)
writeLines(record_words(record("cases", cases)), commandArgs(trailingOnly = TRUE))
