test_that("simulated projects follow the stated model", {
  exact <- simulate_projects(50, drivers = 2, noise = 0, exponent = 1.2, seed = 1)
  expect_named(exact, c("kloc", "driver1", "driver2", "irrelevant1", "irrelevant2", "effort"))
  expect_equal(exact$effort, 3 * exact$kloc^1.2 * exact$driver1 * exact$driver2)
  expect_named(simulate_projects(1, drivers = 0, irrelevant = 0), c("kloc", "effort"))

  noisy <- simulate_projects(5000, seed = 2)
  luck <- log(noisy$effort / simulate_projects(5000, noise = 0, seed = 2)$effort)
  expect_gt(ks.test(luck, "pnorm", 0, 0.4)$p.value, 0.01)
  expect_gt(ks.test(log(noisy$kloc), "punif", log(5), log(200))$p.value, 0.01)
  correlations <- cor(cbind(noisy[names(noisy) != "effort"], luck))
  expect_lt(max(abs(correlations[upper.tri(correlations)])), 0.05)
})

test_that("estimates and true errors agree with a plain R version", {
  drawn <- list()
  generator <- function(n) {
    drawn[[length(drawn) + 1]] <<- data.frame(size = runif(n), effort = rlnorm(n))
    drawn[[length(drawn)]]
  }
  result <- simulate_sampler_bias("lreg", sampler_loo(), n = 12, repeats = 6, n_test = 30,
                                  generator = generator, seed = 1)
  errors <- vapply(drawn, function(projects) {
    fit <- lm(effort ~ size, projects[1:12, ])
    fresh <- projects[-(1:12), ]
    c(mean(abs(resid(fit) / (1 - hatvalues(fit)))), mean(abs(fresh$effort - predict(fit, fresh))))
  }, numeric(2))
  test <- t.test(errors[1, ], errors[2, ], paired = TRUE)
  expect_equal(
    unname(unlist(result[c("estimate", "truth", "bias", "bias_low", "bias_high", "p_value",
                           "variance", "rmse")])),
    unname(c(rowMeans(errors), test$estimate, test$conf.int, test$p.value, var(errors[1, ]),
             sqrt(mean((errors[1, ] - errors[2, ])^2))))
  )
})

test_that("training on half the rows overstates the error, and leave-one-out hardly does", {
  result <- simulate_sampler_bias("lreg", list(sampler_loo(), sampler_kfold(2, 5)), n = 20,
                                  repeats = 50, n_test = 200, seed = 1)
  expect_gt(result$bias_low[2], 0)
  expect_lt(abs(result$bias[1]), result$bias[2] / 3)
  expect_draws(autoplot(result))
})

test_that("the seed alone decides the result, and R's stream is left as it was", {
  withr::local_seed(1)
  before <- .Random.seed
  run <- function(...) simulate_sampler_bias(n = 12, repeats = 2, n_test = 20, ...)
  expect_identical(run(seed = 3, threads = 1), run(seed = 3, threads = 2))
  expect_false(identical(run(seed = 3), run(seed = -4)))
  expect_identical(.Random.seed, before)
})

test_that("an undefined measure is explained, and bad arguments are refused", {
  constant <- function(n) data.frame(size = seq_len(n), effort = 5)
  run <- function(...) simulate_sampler_bias("mean", sampler_loo(), n = 5, repeats = 2, ...)
  undefined <- run(measure = "sa", generator = constant)
  expect_match(undefined$reason, "undefined for 2 of 2")
  expect_error(autoplot(undefined), class = "softcast_error_rows")
  expect_equal(run(generator = constant)$p_value, 1)
  expect_error(run(generator = function(n) constant(3)), class = "softcast_error_rows")
  expect_error(run(generator = function(n) cars), class = "softcast_error_column")
  expect_error(run(measure = "MAR"), "Did you mean")
  expect_error(simulate_sampler_bias(repeats = 1e5), class = "softcast_error_argument")
  expect_error(simulate_projects(noise = -1), class = "softcast_error_argument")
})
