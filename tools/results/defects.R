# The tables of the vignette "MCC or F?".
results_defects <- function() {
  published <- load_dataset("published_results")$MCC
  breaks <- -6:10 / 10
  learners <- list(
    "naive_bayes", "logistic", "classification_tree", "knn",
    random_forest = learner_random_forest(trees = 100),
    "majority", "all_defective", "random", "manual_down", "manual_up"
  )
  predictions <- run_experiment(defect_tasks(), method_grid("log", learners), sampler_kfold(10),
                                seed = 1)
  runs <- classifier_metrics(predictions, by = c("dataset", "learner"))
  trained <- predictions[predictions$learner %in% unique(runs$learner)[1:5], ]
  relations <- table(roc_dominance(trained)$relation == "cross")
  list(
    "defects-published-histogram" = data.frame(
      from = utils::head(breaks, -1),
      results = tabulate(findInterval(published, breaks), length(breaks) - 1)
    ),
    "defects-runs" = runs[c("dataset", "learner", "tp", "fp", "fn", "tn", "auc", "popt")],
    "defects-crossings" = data.frame(pairs = sum(relations), crossing = relations[["TRUE"]])
  )
}
