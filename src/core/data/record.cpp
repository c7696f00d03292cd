#include "core/data/record.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace softcast {
namespace {

std::size_t to_index(double number) {
  require_intact(number >= 0 && number < 0x1.0p32);
  return static_cast<std::size_t>(number);
}

std::string shape_field(std::string_view name) { return std::string(name) + "_shape"; }

}  // namespace

void require_intact(bool condition) {
  if (!condition) throw std::invalid_argument("a specification or fitted model is damaged");
}

// Out of line, so that not every learner compiles them again.
Record::Record(std::string_view kind) : kind_(kind) {}
Record::Record(const Record& other) = default;
Record::Record(Record&& other) noexcept = default;
Record& Record::operator=(const Record& other) = default;
Record& Record::operator=(Record&& other) noexcept = default;
Record::~Record() = default;

bool Record::has(std::string_view name) const {
  return std::any_of(fields_.begin(), fields_.end(),
                     [name](const Field& field) { return field.name == name; });
}

const Record::Field& Record::field(std::string_view name) const {
  for (const Field& field : fields_) {
    if (field.name == name) return field;
  }
  throw std::invalid_argument("'" + kind_ + "' lacks the field '" + std::string(name) + "'");
}

const Vector& Record::vector(std::string_view name) const { return field(name).numbers; }

const Vector& Record::vector(std::string_view name, std::size_t size) const {
  const Vector& numbers = vector(name);
  require_intact(numbers.size() == size);
  return numbers;
}

std::size_t Record::count(std::string_view name) const { return to_index(number(name)); }

Indices Record::indices(std::string_view name) const {
  Indices indices;
  for (const double number : vector(name)) indices.push_back(to_index(number));
  return indices;
}

Matrix Record::matrix(std::string_view name) const {
  const Vector& shape = vector(shape_field(name), 2);
  return {to_index(shape[0]), to_index(shape[1]), vector(name)};
}

const std::string& Record::text(std::string_view name) const {
  require_intact(texts(name).size() == 1);
  return texts(name)[0];
}

const std::vector<std::string>& Record::texts(std::string_view name) const {
  return field(name).texts;
}

const Record& Record::part(std::size_t index) const {
  require_intact(index < parts_.size());
  return parts_[index];
}

Record::Field& Record::field_to_set(std::string_view name) {
  for (Field& field : fields_) {
    if (field.name == name) return field;
  }
  return fields_.emplace_back(Field{std::string(name), {}, {}});
}

Record& Record::set(std::string_view name, double number) { return set(name, Vector{number}); }

Record& Record::set(std::string_view name, Vector numbers) {
  field_to_set(name).numbers = std::move(numbers);
  return *this;
}

Record& Record::set(std::string_view name, const Indices& indices) {
  return set(name, Vector(indices.begin(), indices.end()));
}

Record& Record::set(std::string_view name, const Matrix& matrix) {
  return set(name, matrix.values()).set(shape_field(name), Indices{matrix.rows(), matrix.cols()});
}

Record& Record::set_texts(std::string_view name, std::vector<std::string> texts) {
  field_to_set(name).texts = std::move(texts);
  return *this;
}

Record& Record::set_foreign(std::shared_ptr<const void> object) {
  foreign_ = std::move(object);
  return *this;
}

Record& Record::add_part(Record part) {
  parts_.push_back(std::move(part));
  return *this;
}

}  // namespace softcast
