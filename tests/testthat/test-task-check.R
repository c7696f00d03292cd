honest_projects <- function(n, scatter = 0.5) {
  size <- round(stats::rlnorm(n, 5, 1.2)) + 1
  data.frame(size = size, team = sample(2:9, n, TRUE), risk = stats::rlnorm(n, 0, 0.1),
             effort = round(8 * size^1.05 * stats::rlnorm(n, 0, scatter)))
}

findings <- function(data, check = "leak") {
  found <- check_task(effort_task(effort ~ ., data, check = FALSE))
  found[found$check == check, ]
}

test_that("finnish's leaks are found, and tasks warn of them by default (case 60)", {
  finnish <- load_dataset("finnish")
  expect_warning(task <- effort_task(dev.eff.hrs. ~ ., finnish), "lneff.*prod",
                 class = "softcast_warning_leak")
  found <- check_task(task)
  expect_named(found, c("dataset", "check", "column", "with", "message"))
  expect_equal(found$column, c("lneff", "prod", "ID"))
  expect_equal(found$with, c(NA, "FP", NA))
  expect_silent(effort_task(dev.eff.hrs. ~ . - lneff - prod, finnish))
})

test_that("china's leaks are found from the numbers alone, and no public set is accused", {
  skip_without_data()
  china <- load_dataset("china")
  leaks <- match(c("N_effort", "PDR_AFP", "PDR_UFP", "NPDR_AFP", "NPDU_UFP"), names(china))
  names(china) <- c(paste0("x", 1:18), "effort")
  expect_setequal(findings(china)$column, paste0("x", leaks))
  catalog <- dataset_catalog()
  honest <- c(effort_tasks(catalog$dataset[catalog$type == "effort"]),
              defect_tasks(c("CM1", "PC4", "ant-1.7", "xalan-2.7")))
  expect_false("leak" %in% check_task(honest)$check)
})

test_that("a column made from the effort is found, despite gaps and slips", {
  withr::local_seed(1)
  projects <- honest_projects(60)
  made <- with(projects, list(
    effort, effort * 85 + 4000, log(effort), sqrt(effort), effort * stats::runif(60, 0.9, 1.1),
    round(effort / size, 1), size / effort / 152, effort / team, rank(effort),
    cut(rank(effort), 3), replace(effort / size, 1:10, NA), replace(effort * 8, 1:4, 1)
  ))
  for (i in seq_along(made)) {
    expect_equal(findings(cbind(projects, x = made[[i]]))$column, "x", label = paste("leak", i))
  }
  projects$design <- round(projects$effort * stats::runif(60, 0.1, 0.6))
  projects$build <- projects$effort - projects$design
  expect_equal(findings(projects)$column, c("design", "build"))
})

test_that("strong predictors, tiny tables and many columns raise no false alarm", {
  withr::local_seed(2)
  for (n in rep(c(3, 5, 8, 12, 30, 200), 5)) {
    expect_equal(nrow(findings(honest_projects(n, scatter = 0.15))), 0)
  }
  expect_silent(effort_task(effort ~ ., data.frame(size = 2^(0:3), effort = 3 * 4^(0:3))))
  wide <- cbind(honest_projects(12), matrix(stats::rlnorm(12 * 300), 12))
  expect_equal(nrow(findings(wide)), 0)
  expect_equal(findings(cbind(wide, x = wide$effort / wide$size))$column, "x")
})

test_that("a count of bugs leaks into a defect task, and size does not", {
  withr::local_seed(3)
  modules <- data.frame(loc = stats::rlnorm(200, 5))
  modules$bugs <- stats::rpois(200, modules$loc / 200)
  modules$faulty <- modules$bugs > 0
  modules$name <- paste0("m", 1:200)
  modules$`{state}` <- ifelse(modules$faulty, "fixed", NA)
  warning <- expect_warning(defect_task(faulty ~ ., modules), class = "softcast_warning_leak")
  expect_equal(warning$columns, c("bugs", "{state}"))
})

test_that("useless columns and repeated rows are named", {
  withr::local_seed(4)
  projects <- honest_projects(20)
  expect_equal(nrow(check_task(effort_task(effort ~ ., projects))), 0)
  projects[20, ] <- projects[3, ]
  projects <- transform(
    projects, name = paste0("P", 1:20), seq = 101:120, ProjectID = sample(900, 20), site = "home",
    people = team, notes = paste("it went well in week", c(1:19, 3)), gaps = c(1:2, rep(NA, 18))
  )
  expect_equal(findings(projects, "identifier")$column, c("name", "seq", "ProjectID"))
  expect_equal(findings(projects, "constant")$column, "site")
  expect_equal(findings(projects, "free_text")$column, "notes")
  expect_equal(findings(projects, "mostly_missing")$column, "gaps")
  expect_equal(findings(projects, "duplicate_column")$with, "team")
  expect_match(findings(projects, "duplicate_rows")$message, "row 20.*row 3")
  expect_equal(nrow(findings(projects[1:6, 1:4], "too_few_rows")), 1)
})

test_that("odd tasks are checked without failing", {
  withr::local_seed(5)
  odd <- data.frame(day = as.Date("2020-01-01") + sample(40), flag = c(TRUE, FALSE), zero = 0,
                    signed = stats::rnorm(40), level = ordered(1:4), huge = 1e99 * stats::runif(40))
  for (effort in list(7, 0, stats::rnorm(40), c(0, 1:39))) {
    expect_equal(findings(cbind(odd, effort), "constant")$column, "zero")
  }
  expect_equal(nrow(check_task(effort_task(effort ~ 1, honest_projects(20)))), 0)
  expect_error(check_task(odd), "task", class = "softcast_error_argument")
})
