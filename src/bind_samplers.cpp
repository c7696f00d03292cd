#include "bind.h"

// [[Rcpp::export(rng = false)]]
int engine_probe() { return 1; }
