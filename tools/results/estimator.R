# The default estimator on public data: leave-one-out SA beside two baselines, and how its 80%
# ranges fare on projects held out in 5 folds. `width` is the median of upper / lower.
results_estimator <- function() {
  benchmark <- c("cocomo81", "nasa93", "desharnais", "albrecht", "finnish", "kemerer", "maxwell",
                 "miyazaki94", "telecom", "china")
  tasks <- effort_tasks(c(benchmark, "sdr", "kitchenham"))
  metrics <- effort_metrics(run_experiment(tasks, c("auto", "atlm", "median"), seed = 1))
  rows <- lapply(unname(tasks), function(task) {
    own <- metrics[metrics$dataset == task$name, ]
    ranges <- held_out_ranges(task)
    data.frame(dataset = task$name, benchmark = task$name %in% benchmark, n = length(task$y),
               as.list(setNames(own$sa, paste0("sa_", own$method))),
               coverage = mean(ranges$lower <= task$y & task$y <= ranges$upper),
               width = median(ranges$upper / ranges$lower))
  })
  list(`estimator-accuracy` = do.call(rbind, rows))
}

held_out_ranges <- function(task, folds = 5) {
  fold <- withr::with_seed(1, sample(rep_len(seq_len(folds), length(task$y))))
  ranges <- lapply(seq_len(folds), function(k) {
    past <- effort_task(task$formula, task$data[fold != k, ], check = FALSE)
    suppressWarnings(predict(fit_estimator(past, seed = k), task$data[fold == k, ]),
                     classes = "softcast_warning")
  })
  do.call(rbind, ranges)[order(order(fold)), ]
}
