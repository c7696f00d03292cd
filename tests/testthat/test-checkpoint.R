tasks <- list(a = random_task(24, 3, 1), b = random_task(18, 2, 2))
tasks$b$predictors$x1[3] <- NA
run <- function(on = tasks, methods = c("nnet", "log_lreg"), samplers = sampler_kfold(3, 2),
                seed = 1, ...) {
  run_experiment(on, methods, samplers, seed = seed, ...)
}
chunk_files <- function(folder) list.files(folder, "^chunk", full.names = TRUE)

test_that("a run with a checkpoint, fresh or resumed, equals one without", {
  folder <- withr::local_tempdir()
  expect_identical(run(checkpoint = folder), run())
  file.remove(chunk_files(folder)[c(2, 9)])
  expect_message(resumed <- run(checkpoint = folder, seed = NULL, threads = 1), "12 of 14 chunks",
                 class = "softcast_message_checkpoint")
  expect_identical(resumed, run())
})

test_that("a damaged chunk is computed again", {
  folder <- withr::local_tempdir()
  run(checkpoint = folder)
  files <- chunk_files(folder)
  writeBin(readBin(files[1], "raw", 40), files[1])
  file.copy(files[3], files[2], overwrite = TRUE)
  expect_message(resumed <- run(checkpoint = folder), "2 damaged chunks")
  expect_identical(resumed, run())
})

test_that("a checkpoint of another run is refused, naming the difference", {
  folder <- withr::local_tempdir()
  run(checkpoint = folder)
  before <- tools::md5sum(dir(folder, full.names = TRUE))
  refused <- function(pattern, ...) {
    expect_error(run(..., checkpoint = folder), pattern, class = "softcast_error_checkpoint")
  }
  refused("seed \\(1 there\\)", seed = 2)
  refused("the data of b", on = list(a = tasks$a, b = random_task(18, 2, 3)))
  refused("the methods nnet", methods = list(learner_nnet(hidden = 5), "log_lreg"))
  refused("the order of the methods", methods = c("log_lreg", "nnet"))
  refused("splits", samplers = sampler_kfold(4, 2))
  expect_identical(tools::md5sum(dir(folder, full.names = TRUE)), before)

  writeLines("something else", file.path(folder, "plan.rds"))
  refused("damaged")
  expect_error(run(checkpoint = file.path(folder, "plan.rds", "inside")), "cannot be written",
               class = "softcast_error_checkpoint")
})

test_that("a change in a user's function, or in what it uses, counts as another run", {
  folder <- withr::local_tempdir()
  trim <- 0.1
  trimmed <- learner_custom(function(x, y) mean(y, trim), function(m, x) rep(m, nrow(x)), "trimmed")
  run(methods = trimmed, checkpoint = folder)
  expect_message(run(methods = trimmed, checkpoint = folder), "14 of 14")
  trim <- 0.2
  expect_error(run(methods = trimmed, checkpoint = folder), "the methods trimmed",
               class = "softcast_error_checkpoint")
})

test_that("a run that was killed partway resumes to the same result", {
  skip_on_cran()
  folder <- withr::local_tempdir()
  script <- c(
    "mortal <- learner_custom(function(x, y) {",
    "  chunks <- length(dir(Sys.getenv('FOLDER'), '^chunk'))",
    "  if (Sys.getenv('DIE') == 'yes' && chunks >= 4) tools::pskill(Sys.getpid(), tools::SIGKILL)",
    "  mean(y) + runif(1)",
    "}, function(m, x) rep(m, nrow(x)))",
    "task <- effort_task(mpg ~ wt + hp, mtcars)",
    "run <- function(...) run_experiment(task, list('nnet', mortal), seed = 1, ...)",
    "cat(identical(run(checkpoint = Sys.getenv('FOLDER')), run()))"
  )
  withr::local_envvar(FOLDER = folder, DIE = "yes")
  expect_false("TRUE" %in% run_in_new_process(script))
  withr::local_envvar(DIE = "no")
  expect_identical(c(run_in_new_process(script)),
                   c("Resuming: the checkpoint has 4 of 9 chunks.", "TRUE"))
})
