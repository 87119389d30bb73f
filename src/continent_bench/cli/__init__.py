"""What a person starts: `continent reproduce`, and publishing its results."""
