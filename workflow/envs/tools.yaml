# Every job runs with the Python that started Snakemake. These are the only other programs that the rules call.
# Snakemake builds this environment only when it is given --software-deployment-method conda.
channels: [conda-forge, nodefaults]
dependencies: [coreutils, gawk]
