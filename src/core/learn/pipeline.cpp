// A preprocessor and a learner as one learner, which is how a method goes into an ensemble.
#include "core/learn/model.h"
#include "core/preprocess/transform.h"

#include <utility>

namespace softcast {
namespace {

class Pipeline : public Model {
 public:
  Pipeline(TransformPtr transform, ModelPtr model)
      : transform_(std::move(transform)), model_(std::move(model)) {}

  explicit Pipeline(const Record& record)
      : Pipeline(load_transform(record.part(0)), load_model(record.part(1))) {}

  [[nodiscard]] Vector predict(const Table& rows) const override {
    return model_->predict(transform_->apply(rows));
  }

  [[nodiscard]] double threshold() const override { return model_->threshold(); }

  [[nodiscard]] Record record() const override {
    return Record("pipeline").add_part(transform_->record()).add_part(model_->record());
  }

 private:
  TransformPtr transform_;
  ModelPtr model_;
};

ModelPtr fit_pipeline(const Table& training, const Record& spec, FitContext& context) {
  const Preprocessed prepared = fit_preprocessor(training, spec.part(0), context);
  return std::make_shared<const Pipeline>(prepared.transform,
                                          fit_learner(prepared.training, spec.part(1), context));
}

const RegisteredLearner kPipeline{"pipeline", fit_pipeline};
const RegisteredModel kPipelineModel{"pipeline", load_model_as<Pipeline>};

}  // namespace
}  // namespace softcast
