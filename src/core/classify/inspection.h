#pragma once

#include "core/classify/confusion.h"

// Effort-aware measures: modules are read from the highest score down, at a cost of their size.
namespace softcast::classify {

// One module, or all the modules that share a score, which are read in no particular order.
struct Batch {
  double score, size, modules, defective;
};

// Each part's modules in row order, less those with an unknown class, score or size.
std::vector<std::vector<Batch>> list_modules(const std::uint8_t* actual, const double* score,
                                             const double* size, const Parts& parts);

std::vector<Batch> reading_order(std::vector<Batch> modules);

struct Inspection {
  double popt = kUndefined;
  double recall = kUndefined;        // within a fifth of the lines
  double modules_read = kUndefined;  // likewise, as a share
  double initial_false_alarms = kUndefined;
};

Inspection inspect(std::vector<Batch> modules);

}  // namespace softcast::classify
