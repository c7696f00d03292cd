# The measures that methods can be ranked by. `sign` turns a measure into a loss.
measure_registry <- local({
  entry <- function(measure, label, sign, type) {
    data.frame(measure = measure, label = label, sign = sign, type = type)
  }
  rbind(
    entry("sa", "Standardised accuracy (0 is guessing, 1 is perfect)", -1, "effort"),
    entry("mar", "Mean absolute residual (effort units)", 1, "effort"),
    entry("mdar", "Median absolute residual (effort units)", 1, "effort"),
    entry("rmse", "Root mean squared error (effort units)", 1, "effort"),
    entry("mmre", "MMRE (proportion of the actual effort)", 1, "effort"),
    entry("mdmre", "MdMRE (proportion of the actual effort)", 1, "effort"),
    entry("sd_mre", "SD of MRE (proportion of the actual effort)", 1, "effort"),
    entry("pred25", "PRED(25) (proportion of projects)", -1, "effort"),
    entry("pred30", "PRED(30) (proportion of projects)", -1, "effort"),
    entry("mmer", "MMER (proportion of the estimate)", 1, "effort"),
    entry("mbre", "Mean balanced relative error (proportion)", 1, "effort"),
    entry("mibre", "Mean inverted balanced relative error (proportion)", 1, "effort"),
    entry("correlation", "Correlation of predicted and actual effort", -1, "effort"),
    entry("r_squared", "1 - SSE / SST", -1, "effort"),
    entry("mcc", "Matthews correlation (0 is chance, 1 is perfect)", -1, "defect"),
    entry("auc", "Area under the ROC curve (0.5 is chance)", -1, "defect"),
    entry("f1", "F1", -1, "defect"),
    entry("accuracy", "Accuracy (proportion of modules)", -1, "defect"),
    entry("precision", "Precision (proportion of flagged modules)", -1, "defect"),
    entry("recall", "Recall (proportion of defective modules)", -1, "defect"),
    entry("specificity", "Specificity (proportion of clean modules)", -1, "defect")
  )
})

measures_of_type <- function(type) measure_registry$measure[measure_registry$type == type]

measure_property <- function(measure, property) {
  measure_registry[[property]][match(measure, measure_registry$measure)]
}
