#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace softcast {

// Functions of one signature, found by the `kind` of a Record. A file adds its own by defining a
// constant of this type, so no central list has to be edited.
template <typename Function>
class Registered {
 public:
  Registered(std::string_view kind, Function* function) noexcept
      : kind_(kind), function_(function), next_(first_) {
    first_ = this;
  }

  static Function* find(const std::string& kind) {
    for (const Registered* entry = first_; entry != nullptr; entry = entry->next_) {
      if (entry->kind_ == kind) return entry->function_;
    }
    throw std::invalid_argument("the engine has nothing of the kind '" + kind + "'");
  }

 private:
  static inline const Registered* first_ = nullptr;
  std::string_view kind_;
  Function* function_;
  const Registered* next_;
};

}  // namespace softcast
