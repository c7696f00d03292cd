#include "core/preprocess/scaling.h"

#include "core/linalg/kernels.h"

#include <cmath>

namespace softcast {

Scaling Scaling::none(const Matrix& x) { return Scaling(x.cols()); }

Scaling Scaling::min_max(const Matrix& x) {
  Scaling scaling(x.cols());
  for (std::size_t j = 0; j < x.cols(); ++j) {
    const Range range = range_of(x.column(j), x.rows());
    scaling.shifts_[j] = range.low;
    scaling.scales_[j] = range.constant() ? 0 : 1 / (range.high - range.low);
  }
  return scaling;
}

Scaling Scaling::standard(const Matrix& x) {
  const std::size_t n = x.rows();
  // Squares are taken after min-max, where they can neither overflow nor vanish.
  Scaling scaling = min_max(x);
  Vector centred(n);
  for (std::size_t j = 0; j < x.cols(); ++j) {
    scaling.shifts_[j] = mean_of(x.column(j), n);
    if (scaling.scales_[j] == 0) continue;
    rescale(centred.data(), x.column(j), scaling.shifts_[j], scaling.scales_[j], n);
    scaling.scales_[j] /=
        std::sqrt(dot(centred.data(), centred.data(), n) / static_cast<double>(n - 1));
  }
  return scaling;
}

Scaling::Scaling(const Record& record)
    : shifts_(record.vector("shifts")), scales_(record.vector("scales", shifts_.size())) {}

Matrix Scaling::apply(const Matrix& x) const {
  require_intact(x.cols() == shifts_.size());
  Matrix scaled(x.rows(), x.cols());
  for (std::size_t j = 0; j < x.cols(); ++j) {
    rescale(scaled.column(j), x.column(j), shifts_[j], scales_[j], x.rows());
  }
  return scaled;
}

Table Scaling::apply(const Table& rows) const { return rows.with_x(apply(rows.x())); }

Record Scaling::record() const {
  return Record("scaling").set("shifts", shifts_).set("scales", scales_);
}

namespace {

Preprocessed fit_norm(const Table& training, const Record& spec, FitContext& /*context*/) {
  const auto fit = spec.text("to") == "range" ? Scaling::min_max : Scaling::standard;
  return preprocess_with(std::make_shared<const Scaling>(fit(training.x())), training);
}

const RegisteredPreprocessor kNorm{"norm", fit_norm};
const RegisteredTransform kScaling{"scaling", load_transform_as<Scaling>};

}  // namespace
}  // namespace softcast
