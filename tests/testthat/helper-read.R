# Reads the given lines as a file. Further named arguments go to read_projects().
read_lines <- function(..., extension = ".csv") {
  arguments <- list(...)
  named <- nzchar(rlang::names2(arguments))
  path <- withr::local_tempfile(fileext = extension)
  writeLines(enc2utf8(as.character(unlist(arguments[!named]))), path, useBytes = TRUE)
  do.call(read_projects, c(path, arguments[named]))
}

read_quietly <- function(...) suppressMessages(read_lines(...))

expect_refusal <- function(object, regexp) {
  testthat::expect_error(object, regexp, class = "softcast_error_read")
}
