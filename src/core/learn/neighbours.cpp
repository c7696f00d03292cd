// Estimation by analogy: the median or mean y of the nearest training rows.
#include "core/learn/model.h"
#include "core/linalg/kernels.h"
#include "core/preprocess/scaling.h"
#include "core/runtime/parallel.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

namespace softcast {
namespace {

// Squared distances this close, relatively, differ only by rounding.
constexpr double kTiedDistance = 1e-9;
// Up to this many distances are kept for the next model that asks, so that one search serves
// every k and memory stays linear in the rows.
constexpr std::size_t kMostSharedDistances = std::size_t{1} << 18;

// The scaled training rows.
struct Memory {
  Memory(Scaling scaling_used, Matrix scaled, Vector targets)
      : scaling(std::move(scaling_used)), x(std::move(scaled)), y(std::move(targets)) {
    require_intact(!y.empty() && x.rows() == y.size() && x.cols() == scaling.scales().size());
    static std::atomic<std::size_t> serial{0};
    key = "distances" + std::to_string(serial++);
  }

  void squared_distances(const Matrix& queries, std::size_t query, double* out) const {
    const std::size_t n = x.rows();
    std::size_t i = 0;
    for (; i + 4 <= n; i += 4) {
      Pair low = {0, 0};
      Pair high = {0, 0};
      for (std::size_t j = 0; j < x.cols(); ++j) {
        const Pair first = load_pair(x.column(j) + i) - queries(query, j);
        const Pair second = load_pair(x.column(j) + i + 2) - queries(query, j);
        low += first * first;
        high += second * second;
      }
      store_pair(out + i, low);
      store_pair(out + i + 2, high);
    }
    for (; i < n; ++i) {
      out[i] = 0;
      for (std::size_t j = 0; j < x.cols(); ++j) {
        out[i] += (x(i, j) - queries(query, j)) * (x(i, j) - queries(query, j));
      }
    }
  }

  Scaling scaling;
  Matrix x;
  Vector y;
  std::string key;
};

class Neighbours : public Model {
 public:
  // `settings` is the specification or the stored record: both have these fields.
  Neighbours(std::shared_ptr<const Memory> memory, const Record& settings)
      : memory_(std::move(memory)),
        k_(std::min(settings.count("k"), memory_->y.size())),
        all_ties_(settings.text("ties") == "all"),
        median_(settings.text("summary") == "median") {
    require_intact(k_ > 0);
  }

  explicit Neighbours(const Record& record)
      : Neighbours(std::make_shared<const Memory>(Scaling(record.part(0)), record.matrix("x"),
                                                  record.vector("y")),
                   record) {}

  [[nodiscard]] Vector predict(const Table& rows) const override {
    const std::size_t n = memory_->y.size();
    Vector predictions(rows.rows());
    Vector scratch;
    scratch.reserve(n);
    if (rows.rows() * n <= kMostSharedDistances) {
      const auto all = rows.shared<Matrix>(memory_->key, [&] { return all_distances(rows); });
      for (std::size_t i = 0; i < rows.rows(); ++i) {
        predictions[i] = summarise_nearest(all->column(i), scratch);
      }
      return predictions;
    }
    const Matrix queries = memory_->scaling.apply(rows.x());
    Vector distances(n);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      stop_if_requested();
      memory_->squared_distances(queries, i, distances.data());
      predictions[i] = summarise_nearest(distances.data(), scratch);
    }
    return predictions;
  }

  [[nodiscard]] Record record() const override {
    return Record("neighbours")
        .set("x", memory_->x)
        .set("y", memory_->y)
        .set("k", static_cast<double>(k_))
        .set_texts("ties", {all_ties_ ? "all" : "first"})
        .set_texts("summary", {median_ ? "median" : "mean"})
        .add_part(memory_->scaling.record());
  }

 private:
  [[nodiscard]] Matrix all_distances(const Table& rows) const {
    const Matrix queries = memory_->scaling.apply(rows.x());
    Matrix distances(memory_->y.size(), rows.rows());
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      memory_->squared_distances(queries, i, distances.column(i));
    }
    return distances;
  }

  double kth_smallest(const double* distances, Vector& smallest) const {
    smallest.assign(k_, std::numeric_limits<double>::infinity());
    // Insertion is fastest for the usual k, but takes seconds for each row when k is in thousands.
    if (k_ > 64) {
      smallest.assign(distances, distances + memory_->y.size());
      for (double& distance : smallest) distance = std::isnan(distance) ? HUGE_VAL : distance;
      const auto end = smallest.begin() + static_cast<std::ptrdiff_t>(k_);
      std::partial_sort(smallest.begin(), end, smallest.end());
      smallest.resize(k_);
      return smallest.back();
    }
    for (std::size_t i = 0, n = memory_->y.size(); i < n; ++i) {
      if (!(distances[i] < smallest[k_ - 1])) continue;
      std::size_t at = k_ - 1;
      for (; at > 0 && smallest[at - 1] > distances[i]; --at) smallest[at] = smallest[at - 1];
      smallest[at] = distances[i];
    }
    return smallest.back();
  }

  double summarise_nearest(const double* distances, Vector& nearest) const {
    const Vector& y = memory_->y;
    const double kth = kth_smallest(distances, nearest);
    const double tied_from = kth * (1 - kTiedDistance);
    const double tied_to = kth * (1 + kTiedDistance);
    std::size_t tied_places = y.size();
    if (!all_ties_) {
      tied_places = static_cast<std::size_t>(
          nearest.end() - std::lower_bound(nearest.begin(), nearest.end(), tied_from));
    }
    nearest.clear();
    for (std::size_t i = 0, n = y.size(); i < n; ++i) {
      if (!(distances[i] <= tied_to)) continue;
      if (distances[i] >= tied_from) {
        if (tied_places == 0) continue;
        --tied_places;
      }
      nearest.push_back(y[i]);
    }
    if (nearest.empty()) return std::numeric_limits<double>::quiet_NaN();
    // A plain sum keeps an even vote at exactly one half.
    if (!median_)
      return std::accumulate(nearest.begin(), nearest.end(), 0.0) /
             static_cast<double>(nearest.size());
    return nearest.size() == 1 ? nearest[0] : median_of(nearest);
  }

  std::shared_ptr<const Memory> memory_;
  std::size_t k_;
  bool all_ties_;
  bool median_;
};

ModelPtr fit_neighbours(const Table& training, const Record& spec, FitContext& context) {
  if (spec.count("k") > training.rows()) {
    context.note("there are fewer training rows than k, so all were used");
  }
  if (training.cols() == 0) {
    return constant_model(spec.text("summary") == "median" ? median_of(training.y())
                                                           : mean_of(training.y()));
  }
  const bool normalise = spec.flag("normalise");
  const auto memory = training.shared<Memory>(normalise ? "scaled rows" : "plain rows", [&] {
    const Scaling scaling = (normalise ? Scaling::min_max : Scaling::none)(training.x());
    return Memory(scaling, scaling.apply(training.x()), training.y());
  });
  return std::make_shared<const Neighbours>(memory, spec);
}

const RegisteredLearner kNeighbours{"neighbours", fit_neighbours};
const RegisteredModel kNeighboursModel{"neighbours", load_model_as<Neighbours>};

}  // namespace
}  // namespace softcast
