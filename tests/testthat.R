library(testthat)
library(softcast)

test_check("softcast")
