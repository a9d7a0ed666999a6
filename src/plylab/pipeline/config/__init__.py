"""The config: its models, its YAML reader and the jobs it asks for. Nothing here loads numba."""
