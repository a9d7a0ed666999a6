"""MLflow as a view of the result files. Only `sync` imports mlflow."""
