# Draws the README's figure from the stored results of the whole study.
# Usage, from the package root: Rscript tools/study-figure.R
library(ggplot2)

medians <- subset(utils::read.csv("inst/results/study-medians.csv"), columns == "published")
medians$definition <- factor(
  medians$definition, c("pooled", "per_project"),
  c("Pooled, as published: the samplers look alike", "Per project: fewer folds, more variance")
)
medians$sampler <- factor(medians$sampler, c("loo", "3way", "10way"),
                          c("leave-one-out", "10 x 3-way", "10 x 10-way"))
medians$variance <- ifelse(medians$variance > 0, log10(medians$variance / medians$effort_variance),
                           -Inf)

figure <- ggplot(medians[!is.na(medians$definition), ],
                 aes(bias / effort_variance, variance, colour = sampler, shape = sampler)) +
  geom_point(size = 2.2, stroke = 0.8) +
  facet_wrap("definition") +
  scale_y_continuous(breaks = -3:0, labels = c("0.001", "0.01", "0.1", "1")) +
  expand_limits(x = 0) +
  softcast:::scale_softcast(medians$sampler) +
  scale_shape_manual(values = c(2, 1, 3)) +
  coord_cartesian(clip = "off") +
  labs(x = "Squared bias / variance of the effort", y = "Variance / variance of the effort",
       colour = NULL, shape = NULL,
       caption = "Each point: the median of 90 methods on a data set. Zeros lie on the edge.") +
  softcast:::theme_softcast() +
  theme(strip.text = element_text(size = 11, face = "bold"), panel.spacing = unit(18, "pt"))
ggsave("man/figures/study.png", figure, width = 8.4, height = 4, dpi = 100)
