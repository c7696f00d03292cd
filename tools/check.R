# Runs every test and check, after installing what they need.
# Usage, from the package root: Rscript tools/check.R [step ...]
#
#   cran       R CMD check --as-cran, offline and without the public data, ends in Status: OK
#   tests      the test suite
#   results    the vignettes' tables still match the code (needs SOFTCAST_DATA)
#   sanitize   the engine under the address, undefined-behaviour and thread sanitizers
#   tidy       clang-tidy
#   lint       lintr
#   generated  the files that tools/document.R writes are current
#   warnings   the hand-written C++ compiles under -Wall -Wextra -Werror
#   format     clang-format
#
# With SOFTCAST_DATA set, a skipped data test is a failure. With CI=true, every skipped test is.
# The last line counts tests and steps: "N passed, N failed".

source("tools/setup.R")
source("tools/check-steps.R")

# Each step has a process and a log of its own, so two can run at once and none can end the run.
run_step <- function(name, work) {
  log <- file.path(work, paste0(name, ".log"))
  code <- sprintf("source('tools/check-steps.R'); step_%s(commandArgs(TRUE))", name)
  seconds <- system.time(status <- system2(
    file.path(R.home("bin"), "Rscript"), shQuote(c("-e", code, work)), stdout = log, stderr = log
  ))[["elapsed"]]
  cat(sprintf("%-6s %-9s %4.0f s\n", if (status == 0) "ok" else "FAILED", name, seconds))
  status == 0
}

choose_steps <- function(requested) {
  unknown <- setdiff(requested, names(check_steps))
  if (length(unknown) > 0) {
    stop("No step is called ", unknown[1], ". Choose from ", toString(names(check_steps)), ".",
         call. = FALSE)
  }
  if (length(requested) > 0) return(intersect(names(check_steps), requested))
  without_data <- !nzchar(Sys.getenv("SOFTCAST_DATA")) && !in_ci()
  if (without_data) message("SOFTCAST_DATA is not set: leaving out the checks on public data.")
  setdiff(names(check_steps), if (without_data) "results")
}

run_steps <- function(steps, work) {
  needs_build <- vapply(check_steps[steps], `[[`, TRUE, "build")
  passed <- if (any(needs_build)) c(build = run_step("build", work))
  if (isFALSE(passed[["build"]])) steps <- steps[!needs_build]
  outcomes <- parallel::mclapply(stats::setNames(nm = steps), run_step, work,
                                 mc.preschedule = FALSE,
                                 mc.cores = if (.Platform$OS.type == "unix") 2 else 1)
  c(passed, vapply(outcomes, isTRUE, TRUE))
}

report <- function(passed, work) {
  for (name in names(passed)[!passed]) {
    log <- readLines(file.path(work, paste0(name, ".log")), warn = FALSE)
    writeLines(c("", paste("====", name), utils::tail(log, 300)))
  }
  counts <- c(sum(passed), sum(!passed))
  tally <- file.path(work, "tests.rds")
  if (file.exists(tally)) counts <- counts + readRDS(tally)
  cat(sprintf("%d passed, %d failed\n", counts[1], counts[2]))
}

steps <- choose_steps(commandArgs(trailingOnly = TRUE))
if (nzchar(Sys.getenv("SOFTCAST_DATA"))) {
  Sys.setenv(SOFTCAST_DATA = normalizePath(Sys.getenv("SOFTCAST_DATA"), mustWork = TRUE))
}
install_dependencies(check = TRUE, unlist(unname(lapply(check_steps[steps], `[[`, "programs"))))

work <- tempfile("check")
dir.create(file.path(work, "library"), recursive = TRUE)
use_library(file.path(work, "library"))
passed <- with_build_flags(check_flags(), run_steps(steps, work))
report(passed, work)
quit(status = as.integer(!all(passed)))
