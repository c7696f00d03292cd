#include "core/classify/reported.h"

#include <array>
#include <cmath>

namespace softcast::classify {
namespace {

bool share_an_edge(std::uint64_t planes_a, std::uint64_t planes_b) {
  const std::uint64_t shared = planes_a & planes_b;
  return (shared & (shared - 1)) != 0;  // at least two
}

// MCC has at most four turning points on a line. Each is bracketed on a grid, then narrowed.
void include_edge(const Confusion& a, const Confusion& b, Range& range) {
  constexpr int kSteps = 24;
  constexpr double kInset = 1e-12;  // a vertex may have no MCC, though the edge has a limit
  const auto at = [&](double share) { return mcc(blend(a, b, kInset + share * (1 - 2 * kInset))); };
  std::array<double, kSteps + 1> values{};
  for (int i = 0; i <= kSteps; ++i) values[i] = at(static_cast<double>(i) / kSteps);
  for (int i = 0; i <= kSteps; ++i) {
    range.include(values[i]);
    const int before = i == 0 ? i : i - 1;
    const int after = i == kSteps ? i : i + 1;
    for (const double sign : {-1.0, 1.0}) {
      if (sign * values[before] > sign * values[i] || sign * values[after] > sign * values[i]) {
        continue;
      }
      double left = static_cast<double>(before) / kSteps;
      double right = static_cast<double>(after) / kSteps;
      while (right - left > 1e-7) {
        const double middle = (left + right) / 2;
        (sign * at(middle + 1e-8) > sign * at(middle) ? left : right) = middle;
      }
      range.include(at(left));
    }
  }
}

}  // namespace

Polytope::Polytope(const Figures& figures)
    : vertices_{{{1, 0, 0, 0}, 0b1110},
                {{0, 1, 0, 0}, 0b1101},
                {{0, 0, 1, 0}, 0b1011},
                {{0, 0, 0, 1}, 0b0111}} {
  std::uint64_t bit = 0b1000;
  for (const Figure& figure : figures) {
    if (figure.measure->is_ratio()) denominators_.push_back(figure.measure->denominator);
    for (const Confusion& plane : figure.planes()) cut(plane, bit <<= 1);
  }
}

// New vertices are blends of old ones, so even nearly parallel planes lose no accuracy.
void Polytope::cut(const Confusion& plane, std::uint64_t bit) {
  constexpr double kOnPlane = 1e-15;
  std::vector<Vertex> kept;
  for (const Vertex& inner : vertices_) {
    const double height = dot(plane, inner.point);
    if (height < -kOnPlane) continue;
    kept.push_back({inner.point, height > kOnPlane ? inner.planes : inner.planes | bit});
    if (height <= kOnPlane) continue;
    for (const Vertex& outer : vertices_) {
      const double depth = -dot(plane, outer.point);
      if (depth <= kOnPlane || !share_an_edge(inner.planes, outer.planes)) continue;
      kept.push_back({blend(inner.point, outer.point, height / (height + depth)),
                      (inner.planes & outer.planes) | bit});
    }
  }
  vertices_ = std::move(kept);
}

std::optional<Confusion> Polytope::centre() const {
  if (vertices_.empty()) return std::nullopt;
  Confusion mean;
  double count = 0;
  for (const Vertex& vertex : vertices_) mean = blend(mean, vertex.point, 1 / ++count);
  for (const Confusion& denominator : denominators_) {
    if (dot(denominator, mean) < 1e-12) return std::nullopt;
  }
  return mean;
}

Range Polytope::range_of_sum(const Confusion& weights) const {
  Range range;
  for (const Vertex& vertex : vertices_) range.include(dot(weights, vertex.point));
  return range;
}

// On each face, MCC either rises steadily in some direction or has only saddle points, so its
// extremes lie on the edges.
Range Polytope::mcc_range() const {
  Range range;
  for (std::size_t i = 0; i < vertices_.size(); ++i) {
    range.include(mcc(vertices_[i].point));
    for (std::size_t j = 0; j < i; ++j) {
      if (share_an_edge(vertices_[i].planes, vertices_[j].planes)) {
        include_edge(vertices_[i].point, vertices_[j].point, range);
      }
    }
  }
  return range;
}

}  // namespace softcast::classify
