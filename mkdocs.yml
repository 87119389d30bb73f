site_name: Continent
site_dir: results/site
use_directory_urls: false # so that it can be read from the disk
theme: {name: mkdocs, highlightjs: false}
exclude_docs: |
  /*.py
  /pictures/*.py
not_in_nav: /repository/ # see the hooks
hooks: [docs/hooks.py]
strict: true
validation: {omitted_files: warn, unrecognized_links: warn, anchors: warn}
plugins:
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_root_heading: true
            show_source: false
            members_order: source
            filters: ["!^_"]
            docstring_options: {warnings: false} # an argument's type is in the signature
nav:
  - index.md
  - tutorial.md
  - How to:
      - how-to/regenerate.md
      - how-to/baseline.md
      - how-to/own-repository.md
      - how-to/cluster.md
      - how-to/extend.md
      - how-to/own-files.md
      - how-to/did-it-work.md
      - how-to/what-broke.md
      - how-to/when.md
      - how-to/dowhy.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/input.md
      - reference/answer.md
      - reference/effects.md
      - reference/time.md
      - reference/format.md
      - reference/workflow.md
      - reference/methods.md
      - reference/baselines.md
      - reference/metrics.md
      - reference/data.md
  - Method:
      - method.md
      - replication.md
      - benchmarks.md
      - architecture.md
