# The published constants of COCOMO. Columns run from very low to extra high, and NA marks a
# rating that a driver does not have.

cocomo_ratings <- list(
  "very low" = c("vl", "verylow", "vlow", "vlo"),
  "low" = c("l", "low", "lo"),
  "nominal" = c("n", "nominal", "nom"),
  "high" = c("h", "high", "hi"),
  "very high" = c("vh", "veryhigh", "vhigh", "vhi"),
  "extra high" = c("xh", "eh", "extrahigh", "xhigh", "xhi")
)

cocomo_modes <- list(
  organic = c("organic", "org", "o"),
  semidetached = c("semidetached", "semi", "sd", "s"),
  embedded = c("embedded", "emb", "e")
)

cocomo81_multipliers <- rbind(
  rely = c(0.75, 0.88, 1, 1.15, 1.40, NA),
  data = c(NA, 0.94, 1, 1.08, 1.16, NA),
  cplx = c(0.70, 0.85, 1, 1.15, 1.30, 1.65),
  time = c(NA, NA, 1, 1.11, 1.30, 1.66),
  stor = c(NA, NA, 1, 1.06, 1.21, 1.56),
  virt = c(NA, 0.87, 1, 1.15, 1.30, NA),
  turn = c(NA, 0.87, 1, 1.07, 1.15, NA),
  acap = c(1.46, 1.19, 1, 0.86, 0.71, NA),
  aexp = c(1.29, 1.13, 1, 0.91, 0.82, NA),
  pcap = c(1.42, 1.17, 1, 0.86, 0.70, NA),
  vexp = c(1.21, 1.10, 1, 0.90, NA, NA),
  lexp = c(1.14, 1.07, 1, 0.95, NA, NA),
  modp = c(1.24, 1.10, 1, 0.91, 0.82, NA),
  tool = c(1.24, 1.10, 1, 0.91, 0.83, NA),
  sced = c(1.23, 1.08, 1, 1.04, 1.10, NA)
)

# COCOMO II.2000, post-architecture. Two independent public implementations agree on every entry
# but a very high `team`, where one has 1.01. A scale factor's steps are equal: 5.48 / 5 is 1.10.
cocomo2_scale_factors <- rbind(
  prec = c(6.20, 4.96, 3.72, 2.48, 1.24, 0),
  flex = c(5.07, 4.05, 3.04, 2.03, 1.01, 0),
  resl = c(7.07, 5.65, 4.24, 2.83, 1.41, 0),
  team = c(5.48, 4.38, 3.29, 2.19, 1.10, 0),
  pmat = c(7.80, 6.24, 4.68, 3.12, 1.56, 0)
)

cocomo2_multipliers <- rbind(
  rely = c(0.82, 0.92, 1, 1.10, 1.26, NA),
  data = c(NA, 0.90, 1, 1.14, 1.28, NA),
  cplx = c(0.73, 0.87, 1, 1.17, 1.34, 1.74),
  ruse = c(NA, 0.95, 1, 1.07, 1.15, 1.24),
  docu = c(0.81, 0.91, 1, 1.11, 1.23, NA),
  time = c(NA, NA, 1, 1.11, 1.29, 1.63),
  stor = c(NA, NA, 1, 1.05, 1.17, 1.46),
  pvol = c(NA, 0.87, 1, 1.15, 1.30, NA),
  acap = c(1.42, 1.19, 1, 0.85, 0.71, NA),
  pcap = c(1.34, 1.15, 1, 0.88, 0.76, NA),
  pcon = c(1.29, 1.12, 1, 0.90, 0.81, NA),
  apex = c(1.22, 1.10, 1, 0.88, 0.81, NA),
  plex = c(1.19, 1.09, 1, 0.91, 0.85, NA),
  ltex = c(1.20, 1.09, 1, 0.91, 0.84, NA),
  tool = c(1.17, 1.09, 1, 0.90, 0.78, NA),
  site = c(1.22, 1.09, 1, 0.93, 0.86, 0.80),
  sced = c(1.43, 1.14, 1, 1, 1, NA)
)

cocomo_models <- c("cocomo81", "cocomo2")

# `aliases` are other names under which a driver's column is found.
cocomo_form <- function(model) {
  switch(
    model,
    cocomo81 = list(title = "COCOMO-81", multipliers = cocomo81_multipliers,
                    a = c(3.2, 3.0, 2.8), b = c(1.05, 1.12, 1.20)),
    cocomo2 = list(title = "COCOMO II", multipliers = cocomo2_multipliers,
                   scale_factors = cocomo2_scale_factors, a = 2.94, b = 0.91,
                   aliases = list(apex = "aexp", plex = "pexp"))
  )
}
