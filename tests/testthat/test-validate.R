test_that("a wrong argument is named, with what was expected and what was given", {
  k <- 2.5
  expect_error(check_count(k), "`k` must be a whole number no less than 1.*not 2.5",
               class = "softcast_error_argument")
  expect_error(check_choice("lrag", c("lreg", "pcr")), 'Did you mean "lreg"')
  expect_error(check_choice("{a}", c("{b}", "pcr")), "{b}", fixed = TRUE)
  expect_error(check_data_frame(data.frame(a = 1), "b"), class = "softcast_error_column")
})

test_that("rows are grouped in order of first appearance", {
  groups <- group_rows(data.frame(method = c("b", "b", "a", "b"), actual = 1:4))
  expect_identical(groups$keys$method, c("b", "a"))
  expect_identical(groups$id, c(1L, 1L, 2L, 1L))
  expect_identical(group_rows(data.frame(actual = 1:2))$id, c(1L, 1L))
})
