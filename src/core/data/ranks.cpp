#include "core/data/ranks.h"

namespace softcast {

std::shared_ptr<const std::vector<RankedColumn>> ranked_columns(const Table& table) {
  return table.shared<std::vector<RankedColumn>>("ranks", [&table] {
    std::vector<RankedColumn> columns(table.cols());
    Vector distinct(table.rows());
    for (std::size_t j = 0; j < table.cols(); ++j) {
      const double* values = table.x().column(j);
      const std::vector<std::uint32_t>& order = table.ascending(j);
      columns[j].ranks.resize(table.rows());
      std::uint32_t rank = 0;
      double previous = values[order[0]];
      for (const std::uint32_t row : order) {
        rank += static_cast<std::uint32_t>(values[row] != previous);
        previous = distinct[rank] = values[row];
        columns[j].ranks[row] = rank;
      }
      columns[j].values.assign(distinct.begin(), distinct.begin() + rank + 1);
    }
    return columns;
  });
}

}  // namespace softcast
