# From the top of a checkout: micromamba create -f environment.yml
name: continent
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.lock
      - torch==2.13.0
      - -e .[cdt]
