# Writes inst/extdata/projects.xlsx, the example workbook. Every project in it is made up.
# Usage: Rscript tools/example-workbook.R
set.seed(1)
n <- 40
areas <- c("Billing", "Claims", "Payroll", "Orders", "Stock", "Booking", "Audit", "Fleet")
kinds <- c("portal", "rewrite", "reports", "gateway", "upgrade")
past <- data.frame(
  project = sample(outer(areas, kinds, paste)),
  function_points = round(rlnorm(n, log(300), 0.8)),
  interfaces = rpois(n, 3),
  team_experience = sample(1:9, n, replace = TRUE),
  reuse = sample(0:12, n, replace = TRUE) / 20,
  platform = sample(c("web", "mobile", "mainframe"), n, replace = TRUE, prob = c(3, 2, 2))
)
platform_factor <- c(web = 1, mobile = 1.2, mainframe = 1.7)
past$hours <- with(past, round(
  (8 * function_points^1.05 * (1 - 0.8 * reuse) + 120 * interfaces) * team_experience^-0.25 *
    platform_factor[platform] * rlnorm(n, 0, 0.25), -1
))
past$team_experience[c(7, 23)] <- NA

planned <- data.frame(
  project = c("Returns portal", "Pricing rewrite"), function_points = c(420, 2600),
  interfaces = c(3, 5), team_experience = c(4, 6), reuse = c(0.2, 0.1),
  platform = c("web", "mainframe")
)

workbook <- openxlsx::createWorkbook(creator = "The softcast authors")
sheets <- list(Finished = past, Planned = planned)
for (sheet in names(sheets)) {
  openxlsx::addWorksheet(workbook, sheet)
  openxlsx::writeData(workbook, sheet, paste(sheet, "projects (made up, as an example)"))
  openxlsx::writeData(workbook, sheet, sheets[[sheet]], startRow = 3,
                      headerStyle = openxlsx::createStyle(textDecoration = "bold"))
  openxlsx::setColWidths(workbook, sheet, seq_along(past), 17)
}
openxlsx::saveWorkbook(workbook, "inst/extdata/projects.xlsx", overwrite = TRUE)
