# The paper's own files. A seed is one file of each mechanism and size; 13 seeds take them all.
authors_iid:
  name: iid
  title: The authors' files, i.i.d.
  source: authors
  seeds: 13
  watched_seeds: 0
authors_selection_bias:
  name: selection_bias
  title: The authors' files, under their selection bias
  source: authors
  selection: released
  seeds: 13
  watched_seeds: 1 # for Figure 5 under their split
