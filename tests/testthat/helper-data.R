# Tests of the public data sets read the folder that SOFTCAST_DATA names, and never download.
skip_without_data <- function() {
  testthat::skip_if_not(dir.exists(Sys.getenv("SOFTCAST_DATA")), "SOFTCAST_DATA is not set")
}

data_file <- function(...) file.path(Sys.getenv("SOFTCAST_DATA"), ...)
