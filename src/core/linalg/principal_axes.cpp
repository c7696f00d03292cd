#include "core/linalg/principal_axes.h"

#include "core/linalg/kernels.h"
#include "core/runtime/parallel.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Eigenvalues>

namespace softcast {
namespace {

// Eigen's solver cannot be interrupted, and takes a quarter of a second at this size.
constexpr std::size_t kLargestForEigen = 400;
// The eigenvalues of r r' carry an error of 1e-16 times the largest.
constexpr double kTrustedEigenvalue = 1e-5;
constexpr double kOrthogonal = 1e-13;
constexpr int kMaxSweeps = 60;

Matrix transpose(const Matrix& matrix) {
  Matrix transposed(matrix.cols(), matrix.rows());
  for (std::size_t j = 0; j < matrix.cols(); ++j) {
    for (std::size_t i = 0; i < matrix.rows(); ++i) transposed(j, i) = matrix(i, j);
  }
  return transposed;
}

// Rotates the columns by the eigenvectors of their inner products, which leaves them nearly
// orthogonal. Only the first `count` are returned if those are accurate as they are.
Matrix rotate_by_eigenvectors(const Matrix& columns, std::size_t count) {
  const auto size = static_cast<Eigen::Index>(columns.cols());
  const auto column = [&columns](Eigen::Index j) {
    return columns.column(static_cast<std::size_t>(j));
  };
  Eigen::MatrixXd products(size, size);
  for (Eigen::Index j = 0; j < size; ++j) {
    for (Eigen::Index i = j; i < size; ++i) {
      products(j, i) = products(i, j) = dot(column(i), column(j), columns.rows());
    }
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(products);
  if (solver.info() != Eigen::Success) return columns;
  const bool trusted = solver.eigenvalues()[size - static_cast<Eigen::Index>(count)] >
                       kTrustedEigenvalue * solver.eigenvalues()[size - 1];
  Matrix rotated(columns.rows(), trusted ? count : columns.cols());
  for (std::size_t k = 0; k < rotated.cols(); ++k) {
    for (Eigen::Index j = 0; j < size; ++j) {
      add_scaled(rotated.column(k),
                 solver.eigenvectors()(j, size - 1 - static_cast<Eigen::Index>(k)), column(j),
                 columns.rows());
    }
  }
  return rotated;
}

// One Jacobi rotation. Returns whether the two columns needed it.
bool make_orthogonal(double* a, double* b, std::size_t n) {
  const double aa = dot(a, a, n);
  const double bb = dot(b, b, n);
  const double ab = dot(a, b, n);
  if (std::abs(ab) <= kOrthogonal * std::sqrt(aa) * std::sqrt(bb)) return false;
  const double ratio = (bb - aa) / (2 * ab);
  const double tangent = std::copysign(1.0, ratio) / (std::abs(ratio) + std::hypot(1.0, ratio));
  const double cosine = 1 / std::sqrt(1 + tangent * tangent);
  for (std::size_t i = 0; i < n; ++i) {
    const double first = a[i];
    a[i] = cosine * (first - tangent * b[i]);
    b[i] = cosine * (tangent * first + b[i]);
  }
  return true;
}

// One-sided Jacobi stays accurate when the columns differ in scale by many orders, as lines of
// code and cost multipliers do.
void orthogonalise(Matrix& columns) {
  bool rotated = true;
  for (int sweep = 0; rotated && sweep < kMaxSweeps; ++sweep) {
    rotated = false;
    for (std::size_t a = 0; a < columns.cols(); ++a) {
      stop_if_requested();
      for (std::size_t b = a + 1; b < columns.cols(); ++b) {
        rotated |= make_orthogonal(columns.column(a), columns.column(b), columns.rows());
      }
    }
  }
}

double sign_of_largest(const double* values, std::size_t n) {
  double largest = 0;
  for (std::size_t i = 0; i < n; ++i) {
    if (std::abs(values[i]) > std::abs(largest) * (1 + 1e-10)) largest = values[i];
  }
  return std::copysign(1.0, largest);
}

}  // namespace

PrincipalAxes principal_axes(const Matrix& r, std::size_t count) {
  const std::size_t p = r.cols();
  if (count == 0) return {Matrix(p, 0), {}};
  Matrix axes = transpose(r);
  if (r.rows() <= kLargestForEigen) axes = rotate_by_eigenvectors(axes, count);
  orthogonalise(axes);

  Vector lengths(axes.cols());
  for (std::size_t k = 0; k < axes.cols(); ++k) {
    lengths[k] = std::sqrt(dot(axes.column(k), axes.column(k), p));
  }
  Indices order = all_indices(axes.cols());
  std::sort(order.begin(), order.end(), [&lengths](std::size_t a, std::size_t b) {
    return lengths[a] > lengths[b] || (lengths[a] == lengths[b] && a < b);
  });
  order.resize(count);
  PrincipalAxes result{axes.select_columns(order), select(lengths, order)};
  for (std::size_t k = 0; k < count; ++k) {
    double* axis = result.loadings.column(k);
    rescale(axis, axis, 0, sign_of_largest(axis, p) / result.singular_values[k], p);
  }
  return result;
}

}  // namespace softcast
