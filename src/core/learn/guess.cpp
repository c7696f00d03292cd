// Random guessing: the answer of a training row drawn at random.
#include "core/learn/model.h"

#include <utility>

namespace softcast {
namespace {

class Guess : public Model {
 public:
  Guess(Vector answers, std::size_t seed) : answers_(std::move(answers)), seed_(seed) {}

  explicit Guess(const Record& record) : Guess(record.vector("answers"), record.count("seed")) {
    require_intact(!answers_.empty());
  }

  // Each row has a stream of its own, so its guess does not depend on the other rows.
  [[nodiscard]] Vector predict(const Table& rows) const override {
    const Random random(static_cast<double>(seed_));
    Vector predictions;
    for (const std::size_t id : rows.ids()) {
      predictions.push_back(answers_[random.keyed(id).below(answers_.size())]);
    }
    return predictions;
  }

  [[nodiscard]] Record record() const override {
    return Record("guess").set("answers", answers_).set("seed", static_cast<double>(seed_));
  }

 private:
  Vector answers_;
  std::size_t seed_;
};

ModelPtr fit_guess(const Table& training, const Record& /*spec*/, FitContext& context) {
  return std::make_shared<const Guess>(training.y(), context.random.below(std::size_t{1} << 31));
}

const RegisteredLearner kGuess{"guess", fit_guess};
const RegisteredModel kGuessModel{"guess", load_model_as<Guess>};

}  // namespace
}  // namespace softcast
