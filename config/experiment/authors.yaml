# The paper's own files. A seed is one file of each mechanism and size; 13 seeds take them all.
# They are the 61 odd-numbered files, of 10,000 rows each. About half of the `poly` mechanisms multiply by their noise,
# and the roots of those files share a hidden mixture component, which shows as edges between them.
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
