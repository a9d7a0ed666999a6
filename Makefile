PYTHON ?= python3
CORES ?= 16
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt
# A virtual environment holds absolute paths, so the stamp names this folder: a moved project gets a new one.
STAMP := .venv/built-$(firstword $(shell pwd -P | cksum))

.PHONY: run resume setup test lint peers slurm bench pins schema

run: setup
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

# After a crash or kill -9, which leaves Snakemake's lock behind.
resume: setup
	$(BIN)/snakemake --unlock $(ARGS)
	$(BIN)/snakemake --cores $(CORES) $(ARGS)

setup: $(STAMP)

test: setup
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

peers slurm: setup
	$(INSTALL) --editable '.[$@]'

bench: setup
	$(BIN)/python -m benchmarks $(ARGS)

# After a change to the dependencies in pyproject.toml.
pins: setup
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --output-file constraints.txt

# After a change to a study's settings, or to the comments in config/config.yaml.
schema: setup
	$(BIN)/python -m plylab.pipeline.config.schema >config/schema.json

$(STAMP): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("plylab needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -e $@ || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt uv
	$(INSTALL) --editable '.[dev]'
	touch $@
