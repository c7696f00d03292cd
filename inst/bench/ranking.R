# Ranking the 90 methods on 20 data sets and 7 measures, against the leave-one-out run that made
# their predictions. Times are CPU seconds, the least of three. Usage: Rscript inst/bench/ranking.R
library(softcast)

cpu_seconds <- function(f) {
  min(replicate(3, sum(system.time(f())[c("user.self", "sys.self")])))
}

tasks <- effort_tasks(columns = "published")
run <- function() run_experiment(tasks, method_grid(), sampler_loo(), seed = 1, threads = 1)
predictions <- run()
measures <- c("mar", "mmre", "mdmre", "pred25", "mmer", "mbre", "mibre")

seconds <- c(run = cpu_seconds(run),
             ranking = cpu_seconds(function() rank_methods(predictions, measures)))
cat(sprintf("Leave-one-out run: %.2f s\nRanking:           %.2f s (%.0f%% of the run)\n",
            seconds[["run"]], seconds[["ranking"]], 100 * seconds[["ranking"]] / seconds[["run"]]))
stopifnot("Ranking took longer than the run" = seconds[["ranking"]] <= seconds[["run"]])
