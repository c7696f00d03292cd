# How time and memory grow from 5,000 to 50,000 rows under 10-way cross-validation, how long Ctrl-C
# takes during each kind of fit, and what a learner written in R costs. Needs Linux.
# Usage: Rscript inst/bench/scaling.R
library(softcast)

made_up_task <- function(rows, columns = 10) {
  set.seed(1)
  projects <- data.frame(matrix(stats::runif(rows * columns), rows))
  projects$effort <- exp(2 * projects$X1 + projects$X2 * projects$X3 + stats::rnorm(rows, 0, 0.3))
  effort_task(effort ~ ., projects, check = FALSE)
}

memory_mb <- function(field) {
  as.numeric(gsub("\\D", "", grep(field, readLines("/proc/self/status"), value = TRUE))) / 1024
}

cpu_seconds <- function(code) sum(system.time(code, gcFirst = FALSE)[1:2])

# In a forked child, so that each run has a peak of its own.
cost <- function(task, method) {
  parallel::mccollect(parallel::mcparallel({
    before <- memory_mb("VmRSS")
    seconds <- cpu_seconds(run_experiment(task, method, sampler_kfold(10), seed = 1, threads = 1,
                                          full_fit = FALSE))
    c(seconds = seconds, mb = memory_mb("VmHWM") - before)
  }))[[1]]
}

methods <- c(method_grid("none")$method, method_grid(learners = "lreg")$method[-1])
small <- t(vapply(methods, cost, double(2), task = made_up_task(5000)))
large <- t(vapply(methods, cost, double(2), task = made_up_task(50000)))
cat("CPU seconds and extra memory. One 50,000 by 50,000 matrix would take 19,000 MB.\n")
print(data.frame(n5000 = small, n50000 = large, growth = large[, 1] / small[, 1]), digits = 2)

# The signal comes from another process, a second into a run that would never end.
interrupt_delay <- function(method, task) {
  sender <- parallel::mcparallel(local({
    Sys.sleep(1)
    tools::pskill(session, tools::SIGINT)
    Sys.time()
  }))
  stopped <- tryCatch(repeat run_experiment(task, method, sampler_kfold(100)),
                      interrupt = function(signal) Sys.time())
  as.numeric(stopped - parallel::mccollect(sender)[[1]], units = "secs")
}

session <- Sys.getpid()
known <- list_methods()
learners <- known$name[known$effort & known$role == "learner" & !startsWith(known$name, "cocom")]
cat("\nSeconds from Ctrl-C to the prompt:\n")
delays <- function(task) vapply(union(learners, methods), interrupt_delay, 0, task)
print(round(cbind(tall = delays(made_up_task(50000, 20)), wide = delays(made_up_task(1500, 600))),
            2))

idle <- learner_custom(function(x, y) 1, function(model, x) rep(model, nrow(x)))
task <- effort_tasks("cocomo81")
cat(sprintf("\nOverhead of a learner written in R: %.3f ms per fit\n",
            cpu_seconds(run_experiment(task, idle, sampler_kfold(10, 500))) / 5))
