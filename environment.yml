# micromamba create -f environment.yml, from the top of a checkout
name: continent
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.lock
      - -e .
