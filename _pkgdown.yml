destination: site
template:
  bootstrap: 5

reference:
- title: Data and tasks
  contents: [read_projects, effort_task, has_concept("data"), has_concept("tasks")]
- title: Estimate a project
  contents: [has_concept("estimates")]
- title: Methods
  contents: [method_grid, list_methods, has_concept("methods"), cocomin_trace]
- title: Samplers
  contents: [sampler_loo, has_concept("samplers")]
- title: Experiments
  contents: [run_experiment, has_concept("experiments"), has_concept("simulations")]
- title: Effort measures
  contents: [effort_metrics, bias_variance, sampler_ties, has_concept("effort measures")]
- title: Classifier measures
  contents: [classifier_metrics, confusion_metrics, has_concept("classifier measures")]
- title: Rankings
  contents: [rank_methods, compare_methods, has_concept("rankings")]

articles:
- title: Guides
  navbar: ~
  contents: [softcast, compare-methods, bias-variance, mcc-vs-f, cocomin, matches(".")]
