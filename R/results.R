# A result is a tibble with one more class, which only selects its autoplot() method. Whatever a
# later function needs from it stands in its columns, so that it survives a trip through CSV.
new_result <- function(columns, class) {
  tibble::new_tibble(as.list(tibble::as_tibble(columns)), class = paste0("softcast_", class))
}

# Groups the rows of `x` by those of `by` that it has, in order of first appearance.
# Returns `keys` (a tibble, one row per group) and `id` (each row's group, from 1).
group_rows <- function(x, by = c("dataset", "method", "sampler")) {
  columns <- tibble::new_tibble(as.list(x)[intersect(by, names(x))], nrow = nrow(x))
  if (ncol(columns) == 0) {
    return(list(keys = tibble::new_tibble(list(), nrow = 1L), id = rep.int(1L, nrow(x))))
  }
  # Prediction tables come in long runs of one group, and finding runs is cheaper than hashing.
  run <- vctrs::vec_identify_runs(columns)
  lengths <- tabulate(run, attr(run, "n"))
  heads <- vctrs::vec_slice(columns, cumsum(lengths) - lengths + 1L)
  list(keys = vctrs::vec_unique(heads), id = rep.int(c(vctrs::vec_group_id(heads)), lengths))
}

# The columns of `by` that `x` has. It may lack the usual ones, but no other.
check_grouping <- function(by, x, call = caller_env()) {
  if (length(by) == 0) return(character())
  known <- union(names(x), c("dataset", "method", "sampler"))
  intersect(check_choice(by, known, several = TRUE, call = call), names(x))
}
