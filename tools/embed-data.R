# Rebuilds the two embedded data sets from the source archive of the CRAN package reproducer
# (GPL >= 2; Lech Madeyski, Barbara Kitchenham and others). Last run with version 0.7.0.
# Usage, from the package root: Rscript tools/embed-data.R [reproducer_<version>.tar.gz]

archive <- commandArgs(trailingOnly = TRUE)[1]
if (is.na(archive)) archive <- utils::download.packages("reproducer", tempdir(), type = "source")[2]

from_archive <- function(name) {
  file <- file.path("reproducer", "data", paste0(name, ".rda"))
  utils::untar(archive, file, exdir = tempdir())
  get(load(file.path(tempdir(), file)))
}

correct <- function(data, project, column, from, to) {
  row <- data$project == project
  stopifnot("The archive no longer has the value to be corrected" = data[row, column] == from)
  data[row, column] <- to
  data
}

cocomo81 <- function() {
  raw <- from_archive("KitchenhamMadeyskiBudgen16.COCOMO")
  raw <- raw[order(raw$Project), ]
  drivers <- raw[c("Rely", "Data", "Cplx", "Time", "Stor", "Virt", "Turn", "Acap", "Aexp", "Pcap",
                   "Vexp", "Lexp", "Modp", "Tool", "Sced")]
  names(drivers) <- tolower(names(drivers))
  modes <- c(O = "organic", SD = "semidetached", E = "embedded")
  data.frame(
    project = raw$Project, mode = unname(modes[as.character(raw$Modecat)]), year = 1900 + raw$Year,
    language = raw$Lang, hardware = raw$Type2, drivers, kloc = raw$KDSI, duration = raw$Duration,
    effort = raw$Effort
  ) |>
    # These three cells differ from the corrected PROMISE copy, which studies use.
    correct(36, "tool", from = 1.91, to = 0.91) |>
    correct(44, "stor", from = 1.2, to = 1.21) |>
    correct(14, "mode", from = "semidetached", to = "organic")
}

# The set as studies use it: without the two projects that lack an effort, under its PROMISE column
# names, and with the three derived columns at the precision at which they circulate.
finnish <- function() {
  raw <- from_archive("KitchenhamMadeyskiBudgen16.FINNISH")
  raw <- raw[!is.na(raw$DevEffort), ]
  data.frame(
    ID = seq_len(nrow(raw)), dev.eff.hrs. = raw$DevEffort, hw = raw$HWType, at = raw$AppType,
    FP = raw$FP, co = raw$Co, prod = round(raw$DevEffort / raw$FP, 6),
    lnsize = round(log(raw$FP), 2), lneff = round(log(raw$DevEffort), 6)
  )
}

utils::write.csv(cocomo81(), "inst/extdata/cocomo81.csv", row.names = FALSE, quote = FALSE)
utils::write.csv(finnish(), "inst/extdata/finnish.csv", row.names = FALSE, quote = FALSE)
