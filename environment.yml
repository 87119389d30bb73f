# From the top of a checkout: micromamba create -f environment.yml
name: continent
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - conda>=24.7.1 # Snakemake needs it for --use-conda
  - pip
  - pip:
      - -r requirements.lock
      - torch==2.13.0
      - -e .[cdt]
