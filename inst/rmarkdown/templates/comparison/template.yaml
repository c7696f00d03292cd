name: Comparison of prediction methods
description: Turns a softcast prediction table into a report with its seed, splits and versions.
create_dir: false
