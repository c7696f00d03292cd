#include "core/data/partition.h"

#include "core/runtime/wide.h"

#include <algorithm>
#include <array>

#ifdef SOFTCAST_AVX2
#include <immintrin.h>
#endif

namespace softcast {
namespace {

// From row `done` on, without a branch to mispredict.
inline std::size_t finish(std::uint32_t* rows, std::size_t count, const std::uint8_t* goes_left,
                          std::uint32_t* spare, std::size_t done, std::size_t left) {
  for (std::size_t i = done; i < count; ++i) {
    const std::uint32_t row = rows[i];
    rows[left] = row;
    spare[i - left] = row;
    left += static_cast<std::size_t>(goes_left[row]);
  }
  std::copy_n(spare, count - left, rows + left);
  return left;
}

#ifdef SOFTCAST_AVX2
// For each set of eight lanes, the positions of its members, one to a byte.
constexpr std::array<std::uint64_t, 256> kMembers = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned set = 0; set < 256; ++set) {
    for (unsigned lane = 8; lane-- > 0;) {
      if ((set >> lane & 1U) != 0) table[set] = table[set] << 8U | lane;
    }
  }
  return table;
}();

__attribute__((target("avx2"))) inline void store_members(std::uint32_t* to, __m256i rows,
                                                          unsigned set) {
  const __m128i lanes = _mm_cvtsi64_si128(static_cast<long long>(kMembers[set]));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                      _mm256_permutevar8x32_epi32(rows, _mm256_cvtepu8_epi32(lanes)));
}

__attribute__((target("avx2"))) std::size_t partition_by_eights(std::uint32_t* rows,
                                                                std::size_t count,
                                                                const std::uint8_t* goes_left,
                                                                std::uint32_t* spare) {
  std::size_t left = 0;
  std::size_t i = 0;
  for (; i + 8 <= count; i += 8) {
    const __m256i eight = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(rows + i));
    // A gather instruction is slower than these eight reads.
    const auto two = [&](std::size_t k) {
      return goes_left[rows[k]] + 2U * goes_left[rows[k + 1]];
    };
    const unsigned set = (two(i) + 4 * two(i + 2)) + 16 * (two(i + 4) + 4 * two(i + 6));
    store_members(rows + left, eight, set);
    store_members(spare + (i - left), eight, set ^ 255U);
    left += static_cast<std::size_t>(__builtin_popcount(set));
  }
  return finish(rows, count, goes_left, spare, i, left);
}
#endif

}  // namespace

std::size_t partition_rows(std::uint32_t* rows, std::size_t count, const std::uint8_t* goes_left,
                           std::uint32_t* spare) {
#ifdef SOFTCAST_AVX2
  if (__builtin_cpu_supports("avx2")) return partition_by_eights(rows, count, goes_left, spare);
#endif
  return finish(rows, count, goes_left, spare, 0, 0);
}

}  // namespace softcast
