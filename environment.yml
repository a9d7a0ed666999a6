# From this folder: micromamba create -f environment.yml (or conda env create), then activate plylab.
name: plylab
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      # Snakemake is not on conda-forge, so pip installs it with the rest, at the pinned versions.
      - -c constraints.txt
      - -e .
