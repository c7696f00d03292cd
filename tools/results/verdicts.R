# How often each test claims a difference under 10 x 10-fold cross-validation, in simulation.
# Two methods share a learner and see two columns each. They are equally good if all four columns
# are cost drivers, and unequal if those of the second are irrelevant.
results_verdicts <- function(runs = 200, n = 40) {
  projects <- lapply(seq_len(runs), function(seed) {
    simulate_projects(n, drivers = 4, exponent = 0, noise = 0.1, seed = seed)
  })
  predict_from <- function(formula, learner, label) {
    tasks <- Map(function(data, name) effort_task(formula, data, name, check = FALSE),
                 projects, as.character(seq_len(runs)))
    x <- run_experiment(tasks, learner, sampler_kfold(10, 10), seed = 1, full_fit = FALSE)
    transform(x, method = label)
  }
  tables <- lapply(c("lreg", "abe0_1nn", "cart_no"), function(learner) {
    first <- predict_from(effort ~ driver1 + driver2, learner, "a")
    rivals <- list(equal = effort ~ driver3 + driver4, unequal = effort ~ irrelevant1 + irrelevant2)
    claims <- lapply(rivals, function(formula) {
      claim_rates(rbind(first, predict_from(formula, learner, "b")))
    })
    data.frame(learner = learner, test = names(claims$equal), claims, runs = runs, n = n)
  })
  list(verdicts = do.call(rbind, tables))
}

claim_rates <- function(x) {
  rates <- vapply(c("corrected", "corrected_t", "wilcoxon"), function(test) {
    mean(compare_methods(x, test = test)$outcome != "tie")
  }, 0)
  folds <- tapply(abs(x$actual - x$predicted), x[c("iteration", "fold", "dataset", "method")], mean)
  p_values <- apply(folds[, , , "a"] - folds[, , , "b"], 3, function(gap) t.test(gap)$p.value)
  c(rates, t_over_folds = mean(p_values < 0.05))
}
