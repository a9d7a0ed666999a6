# The jobs' environment under `snakemake --sdm conda`. Without that option they run in Snakemake's own.
# Its paths start at .snakemake/conda/, where Snakemake builds it, so leave --conda-prefix unset.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - -c ../../constraints.txt
      - -e ../..
