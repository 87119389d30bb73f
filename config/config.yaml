# The keys, their types and their defaults are in src/continent_bench/settings/schema.py.
# Every file under experiment/ and method/ is loaded; `experiments` and `methods` say which of them run.
defaults:
  - schema
  - experiment: []
  - method: []
  - _self_
  - preset: quick

# The paper's experiments, and its methods with our default and that one's pooled twin.
experiments:
  - iid
  - selection_bias
  - interventions
  - mechanism_change
  - authors_iid
  - authors_selection_bias
  - reged5
  - reged15
methods: [continent_plus, continent_pooled, continent, globe, ges, resit, jci_pc, lingam]
