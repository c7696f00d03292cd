# Models of parsnip and mlr3 as learners.

# Both want syntactic column names, and a class as a factor.
adapter_frame <- function(x) rlang::set_names(x, sprintf("x%d", seq_along(x)))
adapter_target <- function(y) if (is.logical(y)) factor(y, c(TRUE, FALSE), c("yes", "no")) else y

adapter_learner <- function(name, types, fit, predict) {
  replace(learner_custom(fit, predict, name), "types", list(types))
}

parsnip_learner <- function(model, arg, call) {
  rlang::check_installed("parsnip", call = call)
  types <- switch(model$mode, regression = "effort", classification = "defect")
  if (is.null(types)) {
    abort_softcast(c("The model in {.arg {arg}} is for neither regression nor classification.",
                     i = "Choose with {.fn parsnip::set_mode}."), "argument", call = call)
  }
  # The caller's frame is not to travel with the functions.
  rm(call)
  fit <- function(x, y) parsnip::fit_xy(model, adapter_frame(x), adapter_target(y))
  adapter_learner(class(model)[1], types, fit, predict_parsnip)
}

predict_parsnip <- function(fitted, x) {
  rlang::check_installed("parsnip")
  if (fitted$spec$mode == "regression") return(stats::predict(fitted, adapter_frame(x))$.pred)
  stats::predict(fitted, adapter_frame(x), type = "prob")$.pred_yes
}

mlr3_learner <- function(learner, arg, call) {
  rlang::check_installed("mlr3", call = call)
  types <- switch(learner$task_type, regr = "effort", classif = "defect")
  if (is.null(types)) {
    abort_argument(learner, "an mlr3 learner for regression or classification", arg, call)
  }
  rm(call)
  learner <- learner$clone(deep = TRUE)
  if ("prob" %in% learner$predict_types) learner$predict_type <- "prob"
  fit <- function(x, y) {
    data <- cbind(adapter_frame(x), y = adapter_target(y))
    as_task <- if (is.logical(y)) mlr3::as_task_classif else mlr3::as_task_regr
    learner$clone(deep = TRUE)$train(as_task(data, target = "y"))
  }
  adapter_learner(learner$id, types, fit, predict_mlr3)
}

predict_mlr3 <- function(fitted, x) {
  prediction <- fitted$predict_newdata(adapter_frame(x))
  if (fitted$task_type == "regr") return(prediction$response)
  if (is.null(prediction$prob)) prediction$response == "yes" else prediction$prob[, "yes"]
}
