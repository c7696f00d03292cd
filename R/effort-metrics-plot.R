#' Plot a measure for each method and data set
#'
#' Draws a heat map with the best method on top. The colour is a method's rank within the data
#' set, so that one wild error cannot wash out the rest; small maps also print the values.
#'
#' @param object A result of [effort_metrics()].
#' @param measure A string: the column to draw.
#' @param ... Not used.
#' @return A ggplot.
#' @family effort measures
#' @examples
#' x <- data.frame(method = rep(c("a", "b"), each = 3), actual = c(10, 20, 60),
#'                 predicted = c(12, 25, 50, 30, 30, 30))
#' autoplot(effort_metrics(x))
#' @export
autoplot.softcast_effort_metrics <- function(object, measure = "sa", ...) {
  rlang::check_dots_empty()
  measure <- check_choice(measure, measures_of_type("effort"))
  object <- check_data_frame(object, measure)
  cells <- group_rows(object)$id
  first <- object[first_rows(cells), ]
  plot_method_grid(
    data.frame(method = label_column(first, "method"), dataset = label_column(first, "dataset"),
               panel = label_column(first, "sampler"),
               value = group_means(object[[measure]], cells)),
    measure
  )
}

# `cells` has the factors method, dataset and panel, and the measure's value.
plot_method_grid <- function(cells, measure) {
  loss <- cells$value * measure_property(measure, "sign")
  cells$rank <- stats::ave(loss, cells$dataset, cells$panel, FUN = rank_losses)
  cells$method <- stats::reorder(cells$method, -cells$rank)
  cells$dark <- cells$rank <= mean(range(cells$rank)) & !is.na(loss)
  cells$rank[is.na(loss)] <- NA
  small <- nlevels(cells$method) <= 30 && nrow(cells) <= 400
  ggplot2::ggplot(cells, ggplot2::aes(.data$dataset, .data$method)) +
    rank_tiles(if (small) trimws(formatC(cells$value, digits = 2, format = "fg")),
               nlevels(cells$dataset) * nlevels(cells$panel)) +
    method_panels(cells$panel, cells$method) +
    ggplot2::labs(fill = "Rank in the data set (1 is best)",
                  title = measure_property(measure, "label"),
                  caption = if (anyNA(loss)) "Grey: undefined") +
    theme_method_axis(nlevels(cells$method))
}

# The layers of a heat map of the column `rank`. `labels` are printed in white where `dark`.
rank_tiles <- function(labels, columns = 1) {
  list(
    ggplot2::geom_tile(ggplot2::aes(fill = .data$rank), colour = "white"),
    if (!is.null(labels)) list(
      ggplot2::geom_text(ggplot2::aes(label = !!labels, colour = .data$dark), size = 2.8,
                         show.legend = FALSE),
      ggplot2::scale_colour_manual(values = c("FALSE" = "black", "TRUE" = "white"))
    ),
    ggplot2::scale_fill_viridis_c(na.value = "grey85", breaks = whole_breaks, begin = 0.1),
    ggplot2::labs(x = NULL, y = NULL),
    theme_heat_map(columns)
  )
}

theme_heat_map <- function(columns) {
  labels <- if (columns > 30) {
    ggplot2::element_text(angle = 90, hjust = 1, vjust = 0.5, size = 6)
  } else {
    ggplot2::element_text(angle = 45, hjust = 1)
  }
  theme_softcast() +
    ggplot2::theme(axis.text.x = labels, panel.grid.major = ggplot2::element_blank())
}

# Facets by the column `panel`. A long list of methods needs the whole height.
method_panels <- function(panel, methods) {
  if (nlevels(panel) > 1) ggplot2::facet_wrap("panel", nrow = if (nlevels(methods) > 40) 1)
}

# Undefined values come last, and values that differ only by rounding share a rank.
rank_losses <- function(loss, ties = "average") {
  rank(ifelse(is.na(loss), Inf, signif(loss, 10)), ties.method = ties)
}

whole_breaks <- function(limits) unique(pmax(1, round(pretty(limits))))

theme_method_axis <- function(methods) {
  ggplot2::theme(axis.text.y = ggplot2::element_text(size = if (methods > 40) 6 else 9))
}
