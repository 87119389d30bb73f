# These need the extra `cdt`, and run only when named: add_experiments=[cdt_selection_bias]
cdt_selection_bias:
  name: selection_bias
  title: cdt's polynomial generator, under selection bias
  source: cdt
  selection: hard
