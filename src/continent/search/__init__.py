"""The one search: over orders of the nodes, by the local score. graph.py is the place to start."""
