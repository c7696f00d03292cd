// Ridge regression on standardised columns.
#include "core/learn/model.h"
#include "core/linalg/kernels.h"
#include "core/linalg/principal_axes.h"
#include "core/linalg/qr.h"
#include "core/runtime/parallel.h"

#include <cmath>
#include <limits>
#include <utility>

namespace softcast {
namespace {

constexpr double kRounding = 1e-10;

// The standardised columns as U diag(singular values) V', with U' y.
struct Spectrum {
  Vector scales;
  PrincipalAxes axes;
  Vector effects;
};

Spectrum spectrum_of(const Qr& qr, std::size_t n) {
  Matrix r = qr.r;
  Vector scales(r.cols());
  Vector products(r.cols());
  for (std::size_t j = 0; j < r.cols(); ++j) {
    double* column = r.column(j);
    const double squares = dot(column, column, r.rows());
    scales[j] = squares > 0 ? std::sqrt(static_cast<double>(n) / squares) : 0;
    rescale(column, column, 0, scales[j], r.rows());
    products[j] = dot(column, qr.qty.data(), r.rows());
  }
  Spectrum spectrum{std::move(scales), principal_axes(r, qr.rank()), Vector(qr.rank())};
  for (std::size_t k = 0; k < qr.rank(); ++k) {
    spectrum.effects[k] = dot(spectrum.axes.loadings.column(k), products.data(), r.cols()) /
                          spectrum.axes.singular_values[k];
  }
  return spectrum;
}

Matrix left_vectors(const Table& training, const Vector& means, const Spectrum& spectrum) {
  const std::size_t n = training.rows();
  Matrix u(n, spectrum.effects.size());
  Vector standard(n);
  for (std::size_t j = 0; j < training.cols(); ++j) {
    stop_if_requested();
    rescale(standard.data(), training.x().column(j), means[j], spectrum.scales[j], n);
    for (std::size_t k = 0; k < u.cols(); ++k) {
      add_scaled(u.column(k), spectrum.axes.loadings(j, k) / spectrum.axes.singular_values[k],
                 standard.data(), n);
    }
  }
  return u;
}

// Of almost none and of n * 1e-5 .. n * 1e3, the penalty with the least leave-one-out error.
double best_penalty(const Table& training, const CentredQr& centred, const Spectrum& spectrum) {
  const std::size_t n = training.rows();
  const Matrix u = left_vectors(training, centred.x_means, spectrum);
  Matrix squares = u;
  // What least squares leaves of each row's effort, and of its leverage.
  Vector residuals(n);
  rescale(residuals.data(), training.y().data(), centred.y_mean, 1, n);
  Vector slack(n, 1 - 1 / static_cast<double>(n));
  for (std::size_t k = 0; k < u.cols(); ++k) {
    for (std::size_t i = 0; i < n; ++i) squares(i, k) *= u(i, k);
    add_scaled(residuals.data(), -spectrum.effects[k], u.column(k), n);
    add_scaled(slack.data(), -1, squares.column(k), n);
  }
  for (std::size_t i = 0; i < n; ++i) {
    if (slack[i] < kRounding) slack[i] = residuals[i] = 0;
  }

  double best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int quarter = 12; quarter >= -21; --quarter) {
    stop_if_requested();
    const double penalty =
        static_cast<double>(n) * (quarter < -20 ? 1e-12 : std::pow(10, quarter / 4.0));
    Vector errors = residuals;
    Vector divisors = slack;
    for (std::size_t k = 0; k < u.cols(); ++k) {
      const double value = spectrum.axes.singular_values[k];
      const double shrinkage = penalty / (value * value + penalty);
      add_scaled(errors.data(), shrinkage * spectrum.effects[k], u.column(k), n);
      add_scaled(divisors.data(), shrinkage, squares.column(k), n);
    }
    for (std::size_t i = 0; i < n; ++i) errors[i] /= divisors[i];
    const double error = dot(errors.data(), errors.data(), n);
    if (error < least * (1 - kRounding)) {
      least = error;
      best = penalty;
    }
  }
  return best;
}

ModelPtr fit_ridge(const Table& training, const Record& spec, FitContext& /*context*/) {
  const auto centred = centred_qr(training);
  Vector slopes(training.cols());
  if (centred->qr.rank() == 0) return linear_model(centred->y_mean, centred->x_means, slopes);
  const Spectrum spectrum = spectrum_of(centred->qr, training.rows());
  const double penalty =
      spec.has("penalty") ? spec.number("penalty") : best_penalty(training, *centred, spectrum);
  for (std::size_t k = 0; k < spectrum.effects.size(); ++k) {
    const double value = spectrum.axes.singular_values[k];
    add_scaled(slopes.data(), spectrum.effects[k] * value / (value * value + penalty),
               spectrum.axes.loadings.column(k), slopes.size());
  }
  for (std::size_t j = 0; j < slopes.size(); ++j) slopes[j] *= spectrum.scales[j];
  return linear_model(centred->y_mean, centred->x_means, std::move(slopes));
}

const RegisteredLearner kRidge{"ridge", fit_ridge};

}  // namespace
}  // namespace softcast
