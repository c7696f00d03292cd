#pragma once

#include "core/data/matrix.h"
#include "core/runtime/random.h"

namespace softcast {

// y = output_bias + sum over units of output[u] * tanh(hidden(0, u) + x . hidden(1.., u))
struct NetworkWeights {
  Matrix hidden;
  Vector output;
  double output_bias = 0;
};

struct NetworkSettings {
  std::size_t units;
  double decay;
  std::size_t max_iterations;
  // Whether AVX2 may be used where the processor has it. The result is the same to the bit.
  bool wide_vectors;
};

// Minimises the squared error plus decay times the squared weights by L-BFGS. x and y should be
// standardised, since the arithmetic is in single precision.
NetworkWeights train_network(const Matrix& x, const Vector& y, const NetworkSettings& settings,
                             Random& random);

}  // namespace softcast
