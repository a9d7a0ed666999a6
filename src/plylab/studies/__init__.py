"""One folder a study: its settings, jobs, report and published values."""
