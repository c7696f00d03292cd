#' @keywords internal
#' @useDynLib softcast, .registration = TRUE
#' @importFrom Rcpp evalCpp
#' @importFrom rlang %||% .data caller_arg caller_env
"_PACKAGE"

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance
