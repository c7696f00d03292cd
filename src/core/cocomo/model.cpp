#include "core/cocomo/model.h"

#include <cmath>
#include <utility>

namespace softcast::cocomo {
namespace {

constexpr std::size_t kMostDrivers = 17;

const RegisteredModel kEquation{"cocomo", load_model_as<Equation>};

}  // namespace

Projects::Projects(const Matrix& values, std::size_t drivers) : values_(values) {
  require_intact(values.cols() == drivers + 2);
}

Subset Projects::rated() const {
  Subset rated = 0;
  for (std::size_t j = 0; j < drivers(); ++j) {
    if (!std::isnan(multiplier(j)[0])) rated |= only(j);
  }
  return rated;
}

Form::Form(const Record& record) : side(record.text("model")), drivers(record.texts("drivers")) {
  require_intact(drivers.size() <= kMostDrivers);
}

std::string Form::note_on_unrated(Subset rated) const {
  std::string note;
  for (std::size_t j = 0; j < drivers.size(); ++j) {
    if (holds(rated, j)) continue;
    note += note.empty() ? "drivers that are not in the formula count as nominal: " : ", ";
    note += drivers[j];
  }
  return note;
}

std::vector<Coefficients> coefficients_from(const Record& record) {
  const Vector& a = record.vector("a");
  const Vector& b = record.vector("b", a.size());
  require_intact(!a.empty());
  std::vector<Coefficients> coefficients;
  for (std::size_t k = 0; k < a.size(); ++k) coefficients.push_back({a[k], b[k]});
  return coefficients;
}

Equation::Equation(std::shared_ptr<const Form> form, std::vector<Coefficients> coefficients,
                   Subset kept)
    : form_(std::move(form)), coefficients_(std::move(coefficients)), kept_(kept) {}

Equation::Equation(const Record& record)
    : Equation(std::make_shared<const Form>(record), coefficients_from(record),
               static_cast<Subset>(record.count("kept"))) {}

Vector Equation::predict(const Table& rows) const {
  const Projects projects = form_->projects(rows);
  const double* modes = coefficients_.size() > 1 ? rows.side("cocomo_mode").column(0) : nullptr;
  Vector effort(projects.rows());
  for (std::size_t i = 0; i < effort.size(); ++i) {
    const auto [a, b] = coefficients_.at(modes == nullptr ? 0 : static_cast<std::size_t>(modes[i]));
    effort[i] = a * std::pow(projects.size()[i], b + projects.scale()[i]);
  }
  for (std::size_t j = 0; j < projects.drivers(); ++j) {
    if (!holds(kept_, j)) continue;
    for (std::size_t i = 0; i < effort.size(); ++i) effort[i] *= projects.multiplier(j)[i];
  }
  return effort;
}

Record Equation::record() const {
  Vector a;
  Vector b;
  for (const Coefficients& pair : coefficients_) {
    a.push_back(pair.a);
    b.push_back(pair.b);
  }
  return Record("cocomo")
      .set_texts("model", {form_->side})
      .set_texts("drivers", form_->drivers)
      .set("a", std::move(a))
      .set("b", std::move(b))
      .set("kept", static_cast<double>(kept_));
}

}  // namespace softcast::cocomo
