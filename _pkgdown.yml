destination: site
template:
  bootstrap: 5

reference:
- title: Data and tasks
  contents: [has_concept("data"), has_concept("tasks")]
- title: Estimate a project
  contents: [has_concept("estimates")]
- title: Methods
  contents: [has_concept("methods"), cocomin_trace]
- title: Samplers
  contents: [has_concept("samplers")]
- title: Experiments
  contents: [has_concept("experiments"), has_concept("simulations")]
- title: Effort measures
  contents: [has_concept("effort measures")]
- title: Classifier measures
  contents: [has_concept("classifier measures")]
- title: Rankings
  contents: [has_concept("rankings")]

articles:
- title: Guides
  navbar: ~
  contents: [softcast, compare-methods, bias-variance, mcc-vs-f, cocomin]
