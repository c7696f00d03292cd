#include "core/data/radix_sort.h"

#include <algorithm>
#include <vector>

namespace softcast {
namespace {

using Key = std::uint64_t;

void insertion_sort(const Key* from, Key* to, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    const Key key = from[i];
    std::size_t place = i;
    for (; place > 0 && to[place - 1] > key; --place) to[place] = to[place - 1];
    to[place] = key;
  }
}

}  // namespace

// Deals the keys into buckets of equal width between their extremes, and sorts the large buckets
// likewise. A last insertion sort then moves each key only within its own small bucket.
void radix_sort(Key* keys, Key* spare, std::size_t n) {
  constexpr std::size_t kSmall = 24;
  constexpr std::size_t kMostBuckets = 4096;
  if (n <= kSmall) return insertion_sort(keys, keys, n);
  Key low = keys[0];
  Key high = low;
  for (std::size_t i = 0; i < n; ++i) {
    low = std::min(low, keys[i]);
    high = std::max(high, keys[i]);
  }
  if (low == high) return;
  int shift = 0;
  while (((high - low) >> shift) >= std::min(2 * n, kMostBuckets)) ++shift;
  std::vector<std::size_t> next(((high - low) >> shift) + 2);
  for (std::size_t i = 0; i < n; ++i) ++next[((keys[i] - low) >> shift) + 1];
  for (std::size_t bucket = 1; bucket < next.size(); ++bucket) next[bucket] += next[bucket - 1];
  for (std::size_t i = 0; i < n; ++i) spare[next[(keys[i] - low) >> shift]++] = keys[i];
  std::size_t start = 0;
  for (const std::size_t end : next) {
    if (end - start > kSmall) radix_sort(spare + start, keys + start, end - start);
    start = end;
  }
  insertion_sort(spare, keys, n);
}

}  // namespace softcast
