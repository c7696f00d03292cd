#include "core/linalg/kernels.h"
#include "core/linalg/principal_axes.h"
#include "core/linalg/qr.h"
#include "core/preprocess/transform.h"
#include "core/runtime/parallel.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace softcast {
namespace {

class Projection : public Transform {
 public:
  Projection(Vector means, Matrix loadings)
      : means_(std::move(means)), loadings_(std::move(loadings)) {}

  explicit Projection(const Record& record)
      : means_(record.vector("means")), loadings_(record.matrix("loadings")) {}

  [[nodiscard]] Table apply(const Table& rows) const override {
    require_intact(rows.cols() == means_.size() && rows.cols() == loadings_.rows());
    const std::size_t n = rows.rows();
    Matrix scores(n, loadings_.cols());
    Vector centred(n);
    for (std::size_t j = 0; j < rows.cols(); ++j) {
      stop_if_requested();
      rescale(centred.data(), rows.x().column(j), means_[j], 1, n);
      for (std::size_t k = 0; k < scores.cols(); ++k) {
        add_scaled(scores.column(k), loadings_(j, k), centred.data(), n);
      }
    }
    std::vector<Column> columns(scores.cols());
    for (std::size_t k = 0; k < columns.size(); ++k) columns[k].name = "PC" + std::to_string(k + 1);
    return rows.with_x(std::move(scores), std::move(columns));
  }

  [[nodiscard]] Record record() const override {
    return Record("projection").set("means", means_).set("loadings", loadings_);
  }

 private:
  Vector means_;
  Matrix loadings_;
};

Preprocessed fit_pca(const Table& training, const Record& spec, FitContext& context) {
  const auto centred = centred_qr(training);
  const std::size_t count =
      spec.has("components") ? cap_components(spec.count("components"), centred->qr.rank(), context)
                             : centred->qr.rank();
  return preprocess_with(std::make_shared<const Projection>(
                             centred->x_means, principal_axes(centred->qr.r, count).loadings),
                         training);
}

const RegisteredPreprocessor kPca{"pca", fit_pca};
const RegisteredTransform kProjection{"projection", load_transform_as<Projection>};

}  // namespace
}  // namespace softcast
