skip_if_not_installed("rmarkdown")
skip_if_not(rmarkdown::pandoc_available(), "pandoc is missing")

report_text <- function(...) {
  path <- withr::local_tempfile(fileext = ".html")
  render_report(path = path, ...)
  paste(readLines(path), collapse = "\n")
}

test_that("a report gives the seed and versions, and keeps names as text", {
  skip_on_cran()
  x <- noisy_predictions(c("<b>*mine*</b> `r 1`" = 0.1, old = 1), datasets = c("a", "b"))
  attr(x, "run") <- list(seed = 1234567890, version = "0.0.7", r_version = "4.1.9")
  page <- report_text(x, title = "R&D <i>")
  for (text in c("1234567890", "0.0.7", "4.1.9", "&lt;b&gt;*mine*&lt;/b&gt; `r 1`",
                 "R&amp;D &lt;i&gt;", "Against guessing", "checksum")) {
    expect_true(grepl(text, page, fixed = TRUE), label = text)
  }
})

test_that("a bare table of classes gets a report that says what is missing", {
  skip_on_cran()
  x <- data.frame(method = rep(c("a", "b"), each = 20), actual = c("bug", "ok"),
                  predicted = c(rep(c("bug", "ok"), 10), rep(c("bug", "ok"), each = 10)))
  page <- report_text(x, positive = "bug")
  for (text in c("not recorded", "does not record its splits", "at least two")) {
    expect_true(grepl(text, page, fixed = TRUE), label = text)
  }
  expect_false(grepl("Against guessing", page))
})

test_that("bad arguments are refused before anything is rendered", {
  x <- noisy_predictions()
  expect_error(render_report(x, file.path(tempfile(), "a.html")), class = "softcast_error_argument")
  expect_error(report_text(x, method = "god"), "Did you mean")
})
