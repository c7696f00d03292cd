# Writes or verifies inst/results, the summary tables that the vignettes draw full studies from.
# Usage, with softcast installed: Rscript tools/results.R write|verify [topic ...]
# Each tools/results/<topic>.R defines results_<topic>(), which returns named data frames.
library(softcast)

write_table <- function(table, path) {
  table <- as.data.frame(table)
  fractional <- vapply(table, is.double, TRUE)
  table[fractional] <- lapply(table[fractional], signif, 6)
  utils::write.csv(table, path, row.names = FALSE)
}

verify_table <- function(table, path) {
  fresh <- tempfile(fileext = ".csv")
  write_table(table, fresh)
  difference <- all.equal(utils::read.csv(path), utils::read.csv(fresh), tolerance = 1e-4)
  if (!isTRUE(difference)) {
    stop(path, " no longer matches the code (run tools/results.R write): ", toString(difference))
  }
}

arguments <- commandArgs(trailingOnly = TRUE)
action <- list(write = write_table, verify = verify_table)[[arguments[1]]]
stopifnot("The first argument must be write or verify" = !is.null(action))
topics <- arguments[-1]
if (length(topics) == 0) topics <- tools::file_path_sans_ext(list.files("tools/results"))

dir.create("inst/results", showWarnings = FALSE)
for (topic in topics) {
  source(file.path("tools/results", paste0(topic, ".R")))
  tables <- get(paste0("results_", topic))()
  for (name in names(tables)) {
    action(tables[[name]], file.path("inst/results", paste0(name, ".csv")))
  }
  cat(topic, ": ", toString(names(tables)), "\n", sep = "")
}
