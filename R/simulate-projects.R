#' Simulate projects with a known true model
#'
#' Draws projects whose effort follows a model of COCOMO's form, so that methods and samplers can
#' be judged against the truth.
#'
#' The effort is `3 * kloc^exponent * driver1 * driver2 * ... * exp(noise * z)`, where z is standard
#' normal. Size is log-uniform from 5 to 200, and each driver from 2/3 to 3/2. The same seed with
#' `noise = 0` gives the same projects with their true median effort.
#'
#' @param n A whole number of projects, up to 1,000,000.
#' @param drivers A whole number of cost drivers that multiply the effort, up to 100.
#' @param irrelevant A whole number of columns that look like drivers and have no effect, up to 100.
#' @param noise A number from 0 to 10: the standard deviation of log effort around the model.
#' @param exponent A number from 0 to 10. Above 1, large projects cost more for each line.
#' @param seed A whole number, or `NULL` to draw one from R's random stream.
#' @return A tibble with the columns `kloc`, `driver1` and so on, `irrelevant1` and so on, and
#'   `effort`, in person-months.
#' @family simulations
#' @examples
#' projects <- simulate_projects(200, seed = 1)
#' coef(lm(log(effort) ~ ., cbind(log(projects[1:4]), projects["effort"])))
#' @export
simulate_projects <- function(n = 40, drivers = 3, irrelevant = 2, noise = 0.4, exponent = 1.1,
                              seed = NULL) {
  n <- check_count(n, 1, max_task_rows)
  drivers <- sprintf("driver%d", seq_len(check_count(drivers, 0, 100)))
  irrelevant <- sprintf("irrelevant%d", seq_len(check_count(irrelevant, 0, 100)))
  noise <- check_number(noise, 0, 10)
  exponent <- check_number(exponent, 0, 10)
  seed <- resolve_seed(seed)
  log_uniform <- function(key, low, high) low * (high / low)^engine_keyed_uniforms(n, seed, key)
  kloc <- log_uniform("kloc", 5, 200)
  ratings <- lapply(rlang::set_names(c(drivers, irrelevant)), log_uniform, 2 / 3, 3 / 2)
  luck <- exp(noise * stats::qnorm(engine_keyed_uniforms(n, seed, "noise")))
  effort <- Reduce(`*`, ratings[drivers], 3 * kloc^exponent * luck)
  tibble::new_tibble(c(list(kloc = kloc), ratings, list(effort = effort)))
}
