# Every condition has the classes softcast_<level>_<kind> and softcast_<level>.
# `message` is a cli template: users' text goes in by interpolation ("{.val {x}}"), never by
# pasting, so that braces in a column name stay text.

abort_softcast <- function(message, kind, ..., call = caller_env(), envir = parent.frame()) {
  cli::cli_abort(message, class = condition_classes("error", kind), ..., call = call,
                 .envir = envir)
}

warn_softcast <- function(message, kind, ..., envir = parent.frame()) {
  cli::cli_warn(message, class = condition_classes("warning", kind), ..., .envir = envir)
}

inform_softcast <- function(message, kind, ..., envir = parent.frame()) {
  cli::cli_inform(message, class = condition_classes("message", kind), ..., .envir = envir)
}

condition_classes <- function(level, kind) {
  c(paste("softcast", level, kind, sep = "_"), paste("softcast", level, sep = "_"))
}
