"""Jobs that keep a record: the workspace, MLflow, and the experiments that use them."""
