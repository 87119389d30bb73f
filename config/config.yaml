# The keys, their types and their defaults are in src/continent_bench/settings/schema.py.
# Every file under experiment/ and method/ is loaded; `experiments` and `methods` say which of them run.
defaults:
  - schema
  - experiment: []
  - method: []
  - _self_
  - preset: quick

experiments:
  - iid
  - selection_bias
  - interventions
  - mechanism_change
  - soft_selection
  - mechanism_change_selection
  - authors_iid
  - authors_selection_bias
  - reged5
  - reged15
  - sachs
  - chamber
  - chamber_interventions
  - chamber_all
  - tuebingen
  - reged999
  # Each of these is a figure's stem, and stands for the experiments in that figure.
  - stream_kinds
  - column_kinds
  - sweeps
  - real_tables
  - mixed_networks
methods: [continent_plus, continent_pooled, continent, globe, globe_pooled, ges, resit, jci_pc, lingam]
