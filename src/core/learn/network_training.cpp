#include "core/learn/network_training.h"

#include "core/runtime/parallel.h"
#include "core/runtime/wide.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <new>
#include <vector>

// The whole optimiser is inlined twice, with and without AVX2.
#define SOFTCAST_INLINE inline __attribute__((always_inline))

namespace softcast {
namespace {

// Eight rows, or eight weights, at a time.
constexpr std::size_t kLanes = 8;
using Lanes = float __attribute__((vector_size(32), aligned(4), may_alias));

// Aligned, so that no eight lanes straddle two cache lines.
template <typename T>
struct LaneAllocator {
  using value_type = T;
  static constexpr std::align_val_t kAlignment{sizeof(Lanes)};

  T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), kAlignment)); }
  void deallocate(T* at, std::size_t /*n*/) { ::operator delete(at, kAlignment); }
  bool operator==(const LaneAllocator& /*other*/) const { return true; }
  bool operator!=(const LaneAllocator& /*other*/) const { return false; }
};
using Floats = std::vector<float, LaneAllocator<float>>;

// Units are computed four at a time. Those that fill up the last group have zero weights, and
// so zero gradients.
constexpr std::size_t kGroup = 4;
constexpr std::size_t kHistory = 5;
constexpr float kConverged = 1e-4F;

std::size_t round_up(std::size_t count, std::size_t step) {
  return (count + step - 1) / step * step;
}

SOFTCAST_INLINE Lanes& lanes(float* at) { return *reinterpret_cast<Lanes*>(at); }
SOFTCAST_INLINE const Lanes& lanes(const float* at) { return *reinterpret_cast<const Lanes*>(at); }

SOFTCAST_INLINE float total(const Lanes& v) {
  return ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
}

SOFTCAST_INLINE float inner(const float* a, const float* b, std::size_t n) {
  Lanes sum = {};
  for (std::size_t i = 0; i < n; i += kLanes) sum += lanes(a + i) * lanes(b + i);
  return total(sum);
}

// to = a + factor * b
SOFTCAST_INLINE void combine(float* to, const float* a, float factor, const float* b,
                             std::size_t n) {
  for (std::size_t i = 0; i < n; i += kLanes) lanes(to + i) = lanes(a + i) + factor * lanes(b + i);
}

// Lambert's continued fraction, within 1e-4 of tanh.
SOFTCAST_INLINE void store_tanh(float* to, const Lanes& input) {
  const Lanes limit = Lanes{} + 4.97F;
  Lanes x = input < limit ? input : limit;
  x = x > -limit ? x : -limit;
  const Lanes square = x * x;
  lanes(to) = x * (135135 + square * (17325 + square * (378 + square))) /
              (135135 + square * (62370 + square * (3150 + square * 28)));
}

// Running sums for the units of one group. Loops keep two of these, because one alone waits on its
// own additions and reads every operand again.
struct GroupSums {
  Lanes a = {};
  Lanes b = {};
  Lanes c = {};
  Lanes d = {};

  SOFTCAST_INLINE void add_weighted(const Lanes& input, const float* weights) {
    a += weights[0] * input;
    b += weights[1] * input;
    c += weights[2] * input;
    d += weights[3] * input;
  }

  SOFTCAST_INLINE void add_products(const Lanes& input, const float* deltas, std::size_t n) {
    a += input * lanes(deltas);
    b += input * lanes(deltas + n);
    c += input * lanes(deltas + 2 * n);
    d += input * lanes(deltas + 3 * n);
  }

  SOFTCAST_INLINE void store(float* out, std::size_t n) const {
    lanes(out) = a;
    lanes(out + n) = b;
    lanes(out + 2 * n) = c;
    lanes(out + 3 * n) = d;
  }

  SOFTCAST_INLINE void store_totals(float* out) const {
    out[0] = total(a);
    out[1] = total(b);
    out[2] = total(c);
    out[3] = total(d);
  }
};

// The weights lie in one array: for each input (the bias first) one weight per unit, then the
// output weights, then the output bias.
class Objective {
 public:
  Objective(const Matrix& x, const Vector& y, const NetworkSettings& settings)
      : n_(round_up(x.rows(), kLanes)),
        inputs_(x.cols() + 1),
        units_(round_up(settings.units, kGroup)),
        decay_(static_cast<float>(settings.decay)),
        x_(n_ * inputs_),
        y_(n_),
        activations_(n_ * units_),
        errors_(n_) {
    // The bias column is 0 in the rows that pad the last lanes, which masks them.
    std::fill_n(x_.begin(), x.rows(), 1.0F);
    for (std::size_t j = 0; j < x.cols(); ++j) {
      std::copy_n(x.column(j), x.rows(), &x_[(j + 1) * n_]);
    }
    std::copy(y.begin(), y.end(), y_.begin());
  }

  [[nodiscard]] std::size_t hidden_weight(std::size_t input, std::size_t unit) const {
    return input * units_ + unit;
  }
  [[nodiscard]] std::size_t output_weight(std::size_t unit) const {
    return inputs_ * units_ + unit;
  }
  [[nodiscard]] std::size_t output_bias() const { return output_weight(units_); }
  [[nodiscard]] std::size_t size() const { return round_up(output_bias() + 1, kLanes); }

  // Half the penalised squared error, and its gradient.
  SOFTCAST_INLINE float evaluate(const float* weights, float* gradient) {
    for (std::size_t unit = 0; unit < units_; unit += kGroup) activate(weights, unit);
    const float bias = weights[output_bias()];
    for (std::size_t i = 0; i < n_; i += kLanes) {
      Lanes error = bias - lanes(&y_[i]);
      for (std::size_t unit = 0; unit < units_; ++unit) {
        error += weights[output_weight(unit)] * lanes(&activations_[unit * n_ + i]);
      }
      lanes(&errors_[i]) = error * lanes(&x_[i]);
    }
    std::fill(gradient + output_bias(), gradient + size(), 0.0F);
    for (std::size_t unit = 0; unit < units_; unit += kGroup) propagate(weights, unit, gradient);
    combine(gradient, gradient, decay_, weights, size());
    gradient[output_bias()] = inner(errors_.data(), x_.data(), n_);
    const float penalty = decay_ * (inner(weights, weights, size()) - bias * bias);
    return (inner(errors_.data(), errors_.data(), n_) + penalty) / 2;
  }

 private:
  SOFTCAST_INLINE void activate(const float* weights, std::size_t unit) {
    const std::size_t n = n_;
    float* out = &activations_[unit * n];
    for (std::size_t i = 0; i < n; i += 2 * kLanes) {
      const std::size_t next = std::min(i + kLanes, n - kLanes);
      GroupSums first;
      GroupSums second;
      for (std::size_t j = 0; j < inputs_; ++j) {
        first.add_weighted(lanes(&x_[j * n + i]), weights + hidden_weight(j, unit));
        second.add_weighted(lanes(&x_[j * n + next]), weights + hidden_weight(j, unit));
      }
      first.store(out + i, n);
      second.store(out + next, n);
    }
    for (std::size_t i = 0; i < kGroup * n; i += kLanes) store_tanh(out + i, lanes(out + i));
  }

  // Overwrites the group's activations with the errors that reach its inputs.
  SOFTCAST_INLINE void propagate(const float* weights, std::size_t unit, float* gradient) {
    const std::size_t n = n_;
    const float* errors = errors_.data();
    float* deltas = &activations_[unit * n];
    for (std::size_t k = 0; k < kGroup; ++k) {
      const float weight = weights[output_weight(unit + k)];
      Lanes sum = {};
      for (std::size_t i = 0; i < n; i += kLanes) {
        const Lanes activation = lanes(deltas + k * n + i);
        sum += lanes(errors + i) * activation;
        lanes(deltas + k * n + i) = weight * lanes(errors + i) * (1 - activation * activation);
      }
      gradient[output_weight(unit + k)] = total(sum);
    }
    for (std::size_t j = 0; j < inputs_; j += 2) {
      const std::size_t next = std::min(j + 1, inputs_ - 1);
      GroupSums first;
      GroupSums second;
      for (std::size_t i = 0; i < n; i += kLanes) {
        first.add_products(lanes(&x_[j * n + i]), deltas + i, n);
        second.add_products(lanes(&x_[next * n + i]), deltas + i, n);
      }
      first.store_totals(gradient + hidden_weight(j, unit));
      second.store_totals(gradient + hidden_weight(next, unit));
    }
  }

  std::size_t n_;
  std::size_t inputs_;
  std::size_t units_;
  float decay_;
  Floats x_;
  Floats y_;
  Floats activations_;
  Floats errors_;
};

// The last few steps and changes of gradient, from which L-BFGS guesses the curvature.
class Curvature {
 public:
  Curvature(std::size_t size, float first_scale)
      : size_(size), scale_(first_scale), pairs_(2 * (kHistory + 1) * size) {}

  SOFTCAST_INLINE void learn(const float* from, const float* to, const float* old_gradient,
                             const float* gradient) {
    combine(step(stored_), to, -1, from, size_);
    combine(change(stored_), gradient, -1, old_gradient, size_);
    const float along = inner(step(stored_), change(stored_), size_);
    const float squares = inner(change(stored_), change(stored_), size_);
    if (!(along > 1e-6F * squares && squares > 1e-20F)) return;
    inverses_[stored_++ % inverses_.size()] = 1 / along;
    scale_ = along / squares;
  }

  // The step to subtract from the weights.
  SOFTCAST_INLINE void newton_step(const float* gradient, float* out) {
    std::array<float, kHistory> shares{};
    const std::size_t oldest = stored_ - std::min(stored_, kHistory);
    std::copy_n(gradient, size_, out);
    for (std::size_t k = stored_; k-- > oldest;) {
      shares[k - oldest] = inverses_[k % inverses_.size()] * inner(step(k), out, size_);
      combine(out, out, -shares[k - oldest], change(k), size_);
    }
    for (std::size_t i = 0; i < size_; i += kLanes) lanes(out + i) *= scale_;
    for (std::size_t k = oldest; k < stored_; ++k) {
      const float back = inverses_[k % inverses_.size()] * inner(change(k), out, size_);
      combine(out, out, shares[k - oldest] - back, step(k), size_);
    }
  }

 private:
  float* step(std::size_t k) { return &pairs_[2 * (k % inverses_.size()) * size_]; }
  float* change(std::size_t k) { return step(k) + size_; }

  std::size_t size_;
  float scale_;
  std::size_t stored_ = 0;
  // One more than is used, so that a rejected pair overwrites nothing.
  Floats pairs_;
  std::array<float, kHistory + 1> inverses_{};
};

SOFTCAST_INLINE void minimise(Objective& objective, Floats& weights, std::size_t max_iterations) {
  const std::size_t size = weights.size();
  Floats gradient(size);
  Floats step(size);
  Floats trial(size);
  Floats trial_gradient(size);
  float value = objective.evaluate(weights.data(), gradient.data());
  Curvature curvature(size, 0.5F / std::sqrt(1 + inner(gradient.data(), gradient.data(), size)));
  int small_gains = 0;
  for (std::size_t iteration = 0; iteration < max_iterations && small_gains < 2; ++iteration) {
    curvature.newton_step(gradient.data(), step.data());
    const float slope = inner(gradient.data(), step.data(), size);
    float length = 1;
    float trial_value = 0;
    while (true) {
      if (!(slope > 0) || length < 1e-6F) return;
      stop_if_requested();
      combine(trial.data(), weights.data(), -length, step.data(), size);
      trial_value = objective.evaluate(trial.data(), trial_gradient.data());
      if (trial_value <= value - 1e-4F * length * slope) break;
      length *= 0.3F;
    }
    curvature.learn(weights.data(), trial.data(), gradient.data(), trial_gradient.data());
    small_gains = value - trial_value < kConverged * value ? small_gains + 1 : 0;
    value = trial_value;
    weights.swap(trial);
    gradient.swap(trial_gradient);
  }
}

#ifdef SOFTCAST_AVX2
__attribute__((target("avx2"))) void minimise_with_avx2(Objective& objective, Floats& weights,
                                                        std::size_t max_iterations) {
  minimise(objective, weights, max_iterations);
}
#endif

void optimise(Objective& objective, Floats& weights, const NetworkSettings& settings) {
#ifdef SOFTCAST_AVX2
  if (settings.wide_vectors && __builtin_cpu_supports("avx2")) {
    minimise_with_avx2(objective, weights, settings.max_iterations);
    return;
  }
#endif
  minimise(objective, weights, settings.max_iterations);
}

}  // namespace

NetworkWeights train_network(const Matrix& x, const Vector& y, const NetworkSettings& settings,
                             Random& random) {
  Objective objective(x, y, settings);
  const std::size_t inputs = x.cols() + 1;
  const auto draw = [&random](double reach) {
    return static_cast<float>(reach * (2 * random.uniform() - 1));
  };
  Floats weights(objective.size());
  for (std::size_t unit = 0; unit < settings.units; ++unit) {
    for (std::size_t j = 0; j < inputs; ++j) {
      weights[objective.hidden_weight(j, unit)] =
          draw(0.7 / std::sqrt(static_cast<double>(inputs)));
    }
    weights[objective.output_weight(unit)] = draw(0.5);
  }
  optimise(objective, weights, settings);

  NetworkWeights trained{Matrix(inputs, settings.units), Vector(settings.units),
                         weights[objective.output_bias()]};
  for (std::size_t unit = 0; unit < settings.units; ++unit) {
    for (std::size_t j = 0; j < inputs; ++j) {
      trained.hidden(j, unit) = weights[objective.hidden_weight(j, unit)];
    }
    trained.output[unit] = weights[objective.output_weight(unit)];
  }
  return trained;
}

}  // namespace softcast
