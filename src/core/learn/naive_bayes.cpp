// Naive Bayes: a normal distribution per class for a quantity, and a share for an indicator.
#include "core/learn/model.h"
#include "core/learn/two_classes.h"
#include "core/linalg/kernels.h"
#include "core/preprocess/scaling.h"

#include <utility>

namespace softcast {
namespace {

// With z the standardised columns, the log odds are level + z . linear + z^2 . square.
struct LogOdds {
  double level;
  Vector linear;
  Vector square;
};

class NaiveBayes : public Model {
 public:
  NaiveBayes(Scaling scaling, LogOdds odds)
      : scaling_(std::move(scaling)), odds_(std::move(odds)) {}

  explicit NaiveBayes(const Record& record)
      : scaling_(record.part(0)),
        odds_{record.number("level"), record.vector("linear", scaling_.scales().size()),
              record.vector("square", scaling_.scales().size())} {}

  [[nodiscard]] Vector predict(const Table& rows) const override {
    const Matrix z = scaling_.apply(rows.x());
    Vector scores(z.rows(), odds_.level);
    for (std::size_t j = 0; j < z.cols(); ++j) {
      for (std::size_t i = 0; i < z.rows(); ++i) {
        scores[i] += z(i, j) * (odds_.linear[j] + z(i, j) * odds_.square[j]);
      }
    }
    for (double& score : scores) score = probability_of(score);
    return scores;
  }

  [[nodiscard]] Record record() const override {
    return Record("naive_bayes")
        .set("level", odds_.level)
        .set("linear", odds_.linear)
        .set("square", odds_.square)
        .add_part(scaling_.record());
  }

 private:
  Scaling scaling_;
  LogOdds odds_;
};

void add_normal(LogOdds& odds, std::size_t j, double sign, const double* z, std::size_t n) {
  const double mean = mean_of(z, n);
  double variance = 0;
  for (std::size_t i = 0; i < n; ++i) variance += (z[i] - mean) * (z[i] - mean);
  // A class without spread takes that of all rows, or this one column would overrule the rest.
  variance = variance > 1e-12 ? variance / static_cast<double>(n - 1) : 1;
  odds.level -= sign * (mean * mean / variance + std::log(variance)) / 2;
  odds.linear[j] += sign * mean / variance;
  odds.square[j] -= sign / variance / 2;
}

// With Laplace's smoothing. The indicator is shift + z / scale.
void add_share(LogOdds& odds, std::size_t j, double sign, const Scaling& scaling, const double* z,
               std::size_t n) {
  const double shift = scaling.shifts()[j];
  const double scale = scaling.scales()[j];
  const auto count = static_cast<double>(n);
  const double share = ((shift + mean_of(z, n) / scale) * count + 1) / (count + 2);
  const double weight = std::log(share / (1 - share));
  odds.level += sign * (std::log(1 - share) + weight * shift);
  odds.linear[j] += sign * weight / scale;
}

ModelPtr fit_naive_bayes(const Table& training, const Record& /*spec*/, FitContext& context) {
  const auto classes = rows_by_class(training);
  if (lacks_a_class(classes, context)) return constant_model(training.y()[0]);
  const Scaling scaling = Scaling::standard(training.x());
  const Matrix z = scaling.apply(training.x());
  LogOdds odds{0, Vector(z.cols()), Vector(z.cols())};
  for (const bool defective : {false, true}) {
    const Matrix rows = z.select_rows(classes[defective ? 1 : 0]);
    const double sign = defective ? 1 : -1;
    odds.level += sign * std::log(static_cast<double>(rows.rows()));
    for (std::size_t j = 0; j < z.cols(); ++j) {
      if (scaling.scales()[j] == 0) continue;
      if (training.columns()[j].indicator) {
        add_share(odds, j, sign, scaling, rows.column(j), rows.rows());
      } else {
        add_normal(odds, j, sign, rows.column(j), rows.rows());
      }
    }
  }
  return std::make_shared<const NaiveBayes>(scaling, std::move(odds));
}

const RegisteredLearner kNaiveBayes{"naive_bayes", fit_naive_bayes};
const RegisteredModel kNaiveBayesModel{"naive_bayes", load_model_as<NaiveBayes>};

}  // namespace
}  // namespace softcast
