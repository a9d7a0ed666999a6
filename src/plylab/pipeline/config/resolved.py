"""The config as it was understood, with every default filled in. It is saved with the results."""

from pathlib import Path

import yaml

from plylab.files import write_atomically
from plylab.pipeline.config.model import STUDIES, Config, in_report_order
from plylab.pipeline.config.yaml_reader import Block


def resolved(config: Config) -> Block:
    """Plain data that `validate` reads back as the same config, whatever lies below it."""
    studies = {
        name: config.studies[name].model_dump(mode="json") if name in config.studies else {"enabled": False}
        for name in in_report_order(STUDIES)
    }
    return config.general.model_dump(mode="json") | studies


def save_config(config: Config) -> Path:
    text = yaml.safe_dump(resolved(config), sort_keys=False, default_flow_style=None, allow_unicode=True)
    header = "# The config of this run. `snakemake --configfile` with this file repeats it.\n"
    file = Path(config.general.results_dir, "config.yaml")
    write_atomically(file, header + text)
    return file
