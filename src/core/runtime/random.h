#pragma once

#include "core/runtime/exact.h"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace softcast {

// A SplitMix64 stream. Streams are derived by key, never handed on, so that a result depends
// neither on the number of threads nor on what else is in the run. The standard library's
// shuffles and distributions are avoided because they differ between implementations.
class Random {
 public:
  explicit Random(double seed) : state_(mix(static_cast<std::uint64_t>(to_integer(seed)))) {}

  [[nodiscard]] Random keyed(std::size_t key) const {
    Random derived = *this;
    derived.state_ = mix(state_ ^ mix(key + kIncrement));
    return derived;
  }

  [[nodiscard]] Random keyed(std::string_view key) const {
    Random derived = keyed(key.size());
    for (const char letter : key) derived = derived.keyed(static_cast<unsigned char>(letter));
    return derived;
  }

  std::uint64_t next() { return mix(state_ += kIncrement); }

  // In [0, 1).
  double uniform() { return static_cast<double>(next() >> 11) * 0x1.0p-53; }

  // In 0 .. bound - 1.
  std::size_t below(std::size_t bound) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(bound));
  }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr std::uint64_t kIncrement = 0x9e3779b97f4a7c15ULL;

  static std::int64_t to_integer(double seed) { return static_cast<std::int64_t>(seed); }

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace softcast
