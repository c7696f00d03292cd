# Recomputes the figures that dataset_catalog() shows offline. A test compares them with the data.
# Usage, from the package root with softcast installed: Rscript tools/catalog-figures.R
figures <- softcast:::compute_catalog_figures()
fractional <- vapply(figures, is.double, TRUE)
figures[fractional] <- lapply(figures[fractional], signif, 10)
utils::write.csv(figures, "inst/catalog/figures.csv", row.names = FALSE, quote = FALSE, na = "")
