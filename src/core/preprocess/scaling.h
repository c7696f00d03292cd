#pragma once

#include "core/preprocess/transform.h"

namespace softcast {

// (x - shift) * scale for each column. A constant column gets the scale 0.
class Scaling : public Transform {
 public:
  static Scaling none(const Matrix& x);
  // To 0 .. 1 in the training rows. Other rows are not clamped.
  static Scaling min_max(const Matrix& x);
  // To mean 0 and standard deviation 1.
  static Scaling standard(const Matrix& x);
  explicit Scaling(const Record& record);

  [[nodiscard]] Matrix apply(const Matrix& x) const;
  [[nodiscard]] Table apply(const Table& rows) const override;
  [[nodiscard]] Record record() const override;

  [[nodiscard]] const Vector& shifts() const { return shifts_; }
  [[nodiscard]] const Vector& scales() const { return scales_; }

 private:
  explicit Scaling(std::size_t columns) : shifts_(columns), scales_(columns, 1) {}

  Vector shifts_;
  Vector scales_;
};

}  // namespace softcast
