#pragma once

#include "core/preprocess/transform.h"

#include <string>

namespace softcast {

// The step before every preprocessor. It turns categories into indicators, fills gaps with
// training means and leaves out columns that are constant in the training rows.
class Encoder : public Transform {
 public:
  explicit Encoder(const Table& training);
  explicit Encoder(const Record& record);

  [[nodiscard]] Table apply(const Table& rows) const override;
  [[nodiscard]] Record record() const override;

  // What apply() has to fill in for this row, in words; empty if nothing.
  [[nodiscard]] std::string note(const Table& rows, std::size_t row) const;

 private:
  void add_quantity(const Table& training, std::size_t source);
  void add_categories(const Table& training, std::size_t source);
  [[nodiscard]] bool is_known(std::size_t source, double code) const;

  // One of each per output column. A code of 0 marks a quantity.
  Indices sources_;
  Indices codes_;
  Vector fills_;
  // For each input column, where its flags start in known_: one per code, from 0.
  Indices known_starts_;
  Indices known_;
};

}  // namespace softcast
