"""The config: its types, its composition by Hydra, and the methods that it can name."""
