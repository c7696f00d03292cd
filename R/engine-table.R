# A task's rows, or new ones, as the list that the engine reads. New rows have no `y`.
engine_table <- function(task, side = character(), new_data = NULL, call = caller_env()) {
  arg <- if (is.null(new_data)) "data" else "new_data"
  x <- encode_predictors(task, new_data, call)
  data <- if (is.null(new_data)) task$data else check_data_frame(new_data, arg = arg, call = call)
  list(
    x = unname(x),
    categories = lapply(task$predictors, category_labels),
    y = if (is.null(new_data)) as.double(task$y) else double(),
    side = lapply(side_inputs()[side], function(read) read(task, data, arg, call))
  )
}

module_sizes <- function(task, data, arg, call) {
  if (is.null(task$size)) {
    abort_softcast(c("A method needs the module sizes of {.val {task$name}}.",
                     i = "Name their column with {.code defect_task(size = )}."), "task",
                   call = call)
  }
  as.matrix(as.double(data[[check_size_column(task$size, data, arg, call)]]))
}
