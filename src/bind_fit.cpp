// One method, fitted and applied alone.
#include "bind_convert.h"
#include "core/experiment/predict.h"
#include "core/preprocess/encoder.h"
#include "core/runtime/parallel.h"

#include <optional>

namespace softcast {
namespace {

// Runs `work` where Ctrl-C can stop it. Returns the reason if it failed.
std::vector<std::string> run_interruptibly(bool calls_r, const std::function<void()>& work) {
  try {
    parallel_for(
        1, calls_r ? 0 : 1, [&work](std::size_t /*item*/) { work(); }, watch_for_interrupt);
  } catch (const FitFailure& failure) {
    return {failure.what()};
  }
  return {};
}

Rcpp::List failed(const std::vector<std::string>& reason) {
  return Rcpp::List::create(Rcpp::Named("failure") = to_r(reason));
}

}  // namespace
}  // namespace softcast

// Without a learner, only the preprocessor is fitted.
// [[Rcpp::export(rng = false)]]
Rcpp::List engine_fit(SEXP table, SEXP preprocessor, SEXP learner, double seed, std::size_t threads,
                      bool calls_r) {
  using namespace softcast;
  const Table raw = table_from(table);
  const Encoder encoder(raw);
  const Record preprocessor_spec = record_from(preprocessor);
  const auto learner_spec =
      Rf_isNull(learner) == TRUE ? std::nullopt : std::optional(record_from(learner));
  FitContext context{Random(seed), calls_r ? 0 : threads};
  std::optional<Preprocessed> prepared;
  ModelPtr model;
  const auto failure = run_interruptibly(calls_r, [&] {
    prepared = fit_preprocessor(encoder.apply(raw), preprocessor_spec, context);
    if (learner_spec) model = fit_learner(prepared->training, *learner_spec, context);
  });
  if (!prepared || !failure.empty()) return failed(failure);
  return Rcpp::List::create(
      Rcpp::Named("encoder") = to_r(encoder.record()),
      Rcpp::Named("transform") = to_r(prepared->transform->record()),
      Rcpp::Named("model") = model ? to_r(model->record()) : Rcpp::RObject(),
      Rcpp::Named("inputs") = to_r(encoder.apply(raw.test_rows({}))).attr("dimnames"),
      Rcpp::Named("columns") = to_r(prepared->training.test_rows({})).attr("dimnames"),
      Rcpp::Named("notes") = to_r(std::vector<std::string>{context.notes}));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List engine_transform(const Rcpp::List& fitted, SEXP table, bool calls_r) {
  using namespace softcast;
  Table rows = Encoder(record_from(fitted["encoder"])).apply(table_from(table));
  const TransformPtr transform = load_transform(record_from(fitted["transform"]));
  const auto failure = run_interruptibly(calls_r, [&] { rows = transform->apply(rows); });
  return failure.empty() ? Rcpp::List::create(Rcpp::Named("x") = to_r(rows)) : failed(failure);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List engine_predict(const Rcpp::List& fitted, SEXP table, bool calls_r) {
  using namespace softcast;
  const Table raw = table_from(table);
  const Encoder encoder(record_from(fitted["encoder"]));
  const TransformPtr transform = load_transform(record_from(fitted["transform"]));
  const ModelPtr model = load_model(record_from(fitted["model"]));
  Predictions predictions;
  run_interruptibly(
      calls_r, [&] { predictions = PreparedRows(*transform, encoder.apply(raw)).predict(*model); });
  predictions.reasons.resize(raw.rows());
  std::vector<std::string> notes;
  for (std::size_t i = 0; i < raw.rows(); ++i) notes.push_back(encoder.note(raw, i));
  return Rcpp::List::create(Rcpp::Named("value") = to_r(predictions.values),
                            Rcpp::Named("threshold") = model->threshold(),
                            Rcpp::Named("reason") = to_r(predictions.reasons),
                            Rcpp::Named("note") = to_r(notes));
}
