# The study's 90 fits on one split, written as a careful R user would: matrices throughout, the
# lowest-level function of each package, and one tree and one neighbour search for two learners.

min_max <- function(x, new) {
  ranges <- apply(x, 2, range)
  spans <- pmax(ranges[2, ] - ranges[1, ], 1e-300)
  lapply(list(x, new), function(rows) t((t(rows) - ranges[1, ]) / spans))
}

columns <- function(x, new, kept) list(x[, kept, drop = FALSE], new[, kept, drop = FALSE])

binned <- function(x, new, cuts_of) {
  for (j in seq_len(ncol(x))) {
    cuts <- cuts_of(x[, j])
    x[, j] <- findInterval(x[, j], cuts, left.open = TRUE) + 1
    new[, j] <- findInterval(new[, j], cuts, left.open = TRUE) + 1
  }
  columns(x, new, varies(x))
}

# No bin is empty, and the highest value keeps one of its own.
frequency_cuts <- function(sorted, bins) {
  cuts <- stats::quantile(sorted, 1:(bins - 1) / bins, names = FALSE)
  cuts[cuts >= max(sorted)] <- max(sorted[sorted < max(sorted)])
  cuts[!duplicated(findInterval(cuts, sorted), fromLast = TRUE)]
}

varies <- function(x) colSums(x != rep(x[1, ], each = nrow(x))) > 0

# All candidates at once, from their residuals after the columns already in the model.
stepwise_columns <- function(x, y) {
  model <- integer()
  spreads <- colSums(scale(x, scale = FALSE)^2)
  for (step in seq_len(10 * ncol(x))) {
    decomposition <- qr(cbind(1, x[, model, drop = FALSE]))
    rest <- qr.resid(decomposition, x)
    errors <- qr.resid(decomposition, y)
    squares <- colSums(rest^2)
    gains <- ifelse(squares > 1e-11 * spreads, colSums(rest * errors)^2 / squares, 0)
    freedom <- nrow(x) - length(model) - 1
    if (freedom > 1 && max(gains) * (freedom - 1) >
          stats::qf(0.95, 1, freedom - 1) * (sum(errors^2) - max(gains))) {
      model <- c(model, which.max(gains))
      next
    }
    losses <- (qr.coef(decomposition, y)^2 / diag(chol2inv(qr.R(decomposition))))[-1]
    if (all(losses * freedom > stats::qf(0.9, 1, freedom) * sum(errors^2))) break
    model <- model[-which.min(losses)]
  }
  sort(model)
}

forward_columns <- function(x, y) {
  folds <- split(seq_along(y), sample(rep_len(1:10, length(y))))
  chosen <- integer()
  best <- Inf
  while (length(chosen) < ncol(x)) {
    candidates <- setdiff(seq_len(ncol(x)), chosen)
    errors <- vapply(candidates, function(j) {
      design <- cbind(1, x[, c(chosen, j)])
      sum(vapply(folds, function(held) {
        fit <- stats::.lm.fit(design[-held, , drop = FALSE], y[-held])
        sum((y[held] - design[held, fit$pivot, drop = FALSE] %*% fit$coefficients)^2)
      }, 0))
    }, 0)
    if (min(errors) >= best * (1 - 1e-6)) break
    best <- min(errors)
    chosen <- c(chosen, candidates[which.min(errors)])
  }
  sort(chosen)
}

loop_preprocessors <- function() {
  width <- function(k) function(v) min(v) + (max(v) - min(v)) * (1:(k - 1) + 1e-12) / k
  frequency <- function(k) function(v) frequency_cuts(sort.int(v), k)
  list(
    none = function(x, y, new) list(x, new),
    norm = function(x, y, new) min_max(x, new),
    log = function(x, y, new) {
      zeros <- apply(replace(x, x == 0, Inf), 2, min) / 2
      lapply(list(x, new), function(rows) log(ifelse(rows == 0, zeros[col(rows)], rows)))
    },
    pca = function(x, y, new) {
      centres <- colMeans(x)
      parts <- svd(t(t(x) - centres), nu = 0)
      axes <- parts$v[, parts$d > 1e-10 * parts$d[1], drop = FALSE]
      lapply(list(x, new), function(rows) crossprod(t(rows) - centres, axes))
    },
    sfs = function(x, y, new) columns(x, new, forward_columns(x, y)),
    swreg = function(x, y, new) columns(x, new, stepwise_columns(x, y)),
    width3bin = function(x, y, new) binned(x, new, width(3)),
    width5bin = function(x, y, new) binned(x, new, width(5)),
    freq3bin = function(x, y, new) binned(x, new, frequency(3)),
    freq5bin = function(x, y, new) binned(x, new, frequency(5))
  )
}

least_squares <- function(x, y, new) {
  coefficients <- stats::lm.fit(cbind(1, x), y)$coefficients
  c(cbind(1, new) %*% replace(coefficients, is.na(coefficients), 0))
}

analogies <- function(x, y, new) {
  scaled <- min_max(x, new)
  past <- t(scaled[[1]])
  t(apply(scaled[[2]], 1, function(row) {
    distances <- colSums((past - row)^2)
    limits <- sort(distances, partial = c(1, 5))[c(1, 5)] * (1 + 1e-9)
    c(stats::median(y[distances <= limits[1]]), stats::median(y[distances <= limits[2]]))
  }))
}

trees <- function(x, y, new) {
  tree <- rpart::rpart(y ~ x, control = list(minsplit = 10, minbucket = 1, cp = 0, xval = 10,
                                             maxcompete = 0, maxsurrogate = 0))
  steps <- tree$cptable
  pruned <- if (nrow(steps) > 1) rpart::prune(tree, steps[which.min(steps[, "xerror"]), "CP"])
  cbind(stats::predict(if (is.null(pruned)) tree else pruned, list(x = new)),
        stats::predict(tree, list(x = new)))
}

network <- function(x, y, new) {
  x <- scale(x)
  new <- scale(new, attr(x, "scaled:center"), attr(x, "scaled:scale"))
  net <- nnet::nnet(x, (y - mean(y)) / stats::sd(y), size = 4, linout = TRUE, decay = 0.1,
                    maxit = 100, trace = FALSE)
  mean(y) + stats::sd(y) * c(stats::predict(net, new))
}

components <- function(method, x, y, new) {
  count <- min(2, ncol(x))
  fit <- method(x, as.matrix(y), count, stripped = TRUE)
  c(crossprod(t(new) - fit$Xmeans, fit$coefficients[, 1, count])) + fit$Ymeans
}

# One column per learner, in the order of method_grid().
loop_learners <- function(x, y, new) {
  if (ncol(x) == 0) {
    return(matrix(rep(c(stats::median(y), mean(y)), c(2, 7)), nrow(new), 9, byrow = TRUE))
  }
  selected <- columns(x, new, stepwise_columns(x, y))
  cbind(analogies(x, y, new), trees(x, y, new), network(x, y, new), least_squares(x, y, new),
        components(pls::svdpc.fit, x, y, new), components(pls::kernelpls.fit, x, y, new),
        least_squares(selected[[1]], y, selected[[2]]))
}

loop_split <- function(x, y, test) {
  gaps <- which(is.na(x))
  x[gaps] <- colMeans(x[-test, ], na.rm = TRUE)[col(x)[gaps]]
  x <- x[, varies(x[-test, ]), drop = FALSE]
  do.call(cbind, lapply(loop_preprocessors(), function(prepare) {
    prepared <- prepare(x[-test, , drop = FALSE], y[-test], x[test, , drop = FALSE])
    loop_learners(prepared[[1]], y[-test], prepared[[2]])
  }))
}
