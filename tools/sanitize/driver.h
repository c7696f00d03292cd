#pragma once

#include <stdexcept>
#include <string>

namespace softcast {

inline void expect(bool condition, const std::string& what) {
  if (!condition) throw std::logic_error("expected that " + what);
}

void run_statistics();

}  // namespace softcast
