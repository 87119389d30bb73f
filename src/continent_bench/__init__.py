"""The experiments: data, episodes, graphs, metrics, figures."""
