#pragma once

#include "core/data/matrix.h"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace softcast {

// Plain data that crosses to and from R as a list: a specification on the way in, a fitted model
// on the way out. Stored records may have been damaged, so every getter throws rather than
// return something of the wrong size.
class Record {
 public:
  struct Field {
    std::string name;
    Vector numbers;
    std::vector<std::string> texts;
  };

  explicit Record(std::string_view kind);
  Record(const Record& other);
  Record(Record&& other) noexcept;
  Record& operator=(const Record& other);
  Record& operator=(Record&& other) noexcept;
  ~Record();

  [[nodiscard]] const std::string& kind() const { return kind_; }
  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }
  [[nodiscard]] const std::vector<Record>& parts() const { return parts_; }
  // An R object, such as a user's function. Only src/bind_*.cpp looks inside.
  [[nodiscard]] const std::shared_ptr<const void>& foreign() const { return foreign_; }

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] const Vector& vector(std::string_view name) const;
  [[nodiscard]] const Vector& vector(std::string_view name, std::size_t size) const;
  [[nodiscard]] double number(std::string_view name) const { return vector(name, 1)[0]; }
  [[nodiscard]] bool flag(std::string_view name) const { return number(name) != 0; }
  [[nodiscard]] std::size_t count(std::string_view name) const;
  [[nodiscard]] Indices indices(std::string_view name) const;
  [[nodiscard]] Matrix matrix(std::string_view name) const;
  [[nodiscard]] const std::string& text(std::string_view name) const;
  [[nodiscard]] const std::vector<std::string>& texts(std::string_view name) const;
  [[nodiscard]] const Record& part(std::size_t index) const;

  Record& set(std::string_view name, double number);
  Record& set(std::string_view name, Vector numbers);
  Record& set(std::string_view name, const Indices& indices);
  Record& set(std::string_view name, const Matrix& matrix);
  Record& set_texts(std::string_view name, std::vector<std::string> texts);
  Record& set_foreign(std::shared_ptr<const void> object);
  Record& add_part(Record part);

 private:
  [[nodiscard]] const Field& field(std::string_view name) const;
  Field& field_to_set(std::string_view name);

  std::string kind_;
  std::vector<Field> fields_;
  std::vector<Record> parts_;
  std::shared_ptr<const void> foreign_;
};

// Throws if a record, or the data given to what was loaded from it, has the wrong shape.
void require_intact(bool condition);

}  // namespace softcast
