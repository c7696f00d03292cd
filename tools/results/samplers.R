# Each sampler's estimate of the error against the true error, on simulated projects.
results_samplers <- function() {
  methods <- list("lreg", "abe0_5nn", "cart_yes", "atlm")
  samplers <- c(study_samplers(), list(holdout = sampler_holdout()))
  list(samplers = simulate_sampler_bias(methods, samplers, n = 30, repeats = 1000, seed = 1))
}
