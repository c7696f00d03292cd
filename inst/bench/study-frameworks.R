# The study's methods that caret, mlr3 and tidymodels all offer. Each function runs one method on
# several splits of one data set through the framework's own resampling, and returns the predictions
# in the order of unlist(tests). `data` has the predictors x1, x2, ... and y.

framework_methods <- function() {
  softcast::method_grid(c("none", "norm", "pca"), c("lreg", "cart_no", "nnet"))
}

run_caret <- function(data, tests, preprocessor, learner) {
  control <- caret::trainControl(
    index = lapply(stats::setNames(tests, sprintf("%04d", seq_along(tests))), function(test) {
      seq_len(nrow(data))[-test]
    }),
    savePredictions = "all", preProcOptions = list(thresh = 1 - 1e-12), allowParallel = FALSE
  )
  settings <- switch(
    learner,
    lreg = list(method = "lm"),
    cart_no = list(method = "rpart", tuneGrid = data.frame(cp = 0),
                   control = rpart::rpart.control(10, 1, 0, 0, 0, xval = 0)),
    nnet = list(method = "nnet", tuneGrid = data.frame(size = 4, decay = 0.1), linout = TRUE,
                trace = FALSE)
  )
  steps <- c("zv", switch(preprocessor, norm = "range", pca = "pca"))
  fit <- do.call(caret::train, c(list(data[names(data) != "y"], data$y, preProcess = steps,
                                      trControl = control), settings))
  fit$pred$pred[order(fit$pred$Resample, fit$pred$rowIndex)]
}

run_mlr3 <- function(data, tests, preprocessor, learner) {
  loadNamespace("mlr3learners")
  lgr::get_logger("mlr3")$set_threshold("warn")
  model <- switch(
    learner,
    lreg = mlr3::lrn("regr.lm"),
    cart_no = mlr3::lrn("regr.rpart", minsplit = 10, minbucket = 1, cp = 0, maxcompete = 0,
                        maxsurrogate = 0),
    nnet = mlr3::lrn("regr.nnet", size = 4, decay = 0.1, trace = FALSE)
  )
  step <- mlr3pipelines::po(switch(preprocessor, none = "nop", norm = "scalerange", pca = "pca"))
  task <- mlr3::as_task_regr(data, target = "y")
  splits <- mlr3::rsmp("custom")$instantiate(
    task, lapply(tests, function(test) seq_len(nrow(data))[-test]), tests
  )
  graph <- mlr3::as_learner(mlr3pipelines::concat_graphs(step, model))
  mlr3::resample(task, graph, splits)$prediction()$response
}

run_tidymodels <- function(data, tests, preprocessor, learner) {
  model <- switch(
    learner,
    lreg = parsnip::linear_reg(),
    cart_no = parsnip::set_engine(parsnip::decision_tree("regression", cost_complexity = 0,
                                                         min_n = 10), "rpart", minbucket = 1,
                                  xval = 0, maxcompete = 0, maxsurrogate = 0),
    nnet = parsnip::mlp("regression", hidden_units = 4, penalty = 0.1)
  )
  recipe <- recipes::step_zv(recipes::recipe(y ~ ., data), recipes::all_predictors())
  recipe <- switch(
    preprocessor,
    none = recipe,
    norm = recipes::step_range(recipe, recipes::all_predictors(), clipping = FALSE),
    pca = recipes::step_pca(recipe, recipes::all_predictors(), num_comp = ncol(data),
                            options = list(center = TRUE, tol = 1e-10))
  )
  splits <- rsample::manual_rset(lapply(tests, function(test) {
    rsample::make_splits(list(analysis = seq_len(nrow(data))[-test], assessment = test), data)
  }), sprintf("%04d", seq_along(tests)))
  fits <- tune::fit_resamples(model, recipe, splits,
                              metrics = yardstick::metric_set(yardstick::mae),
                              control = tune::control_resamples(save_pred = TRUE))
  unlist(lapply(fits$.predictions, `[[`, ".pred"))
}
