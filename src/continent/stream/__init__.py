"""A model's settings and its state. It hands each episode to the default, or to the paper's loop."""
