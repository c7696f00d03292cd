warn_about_leaks <- function(task) invisible(task)
