"""What a model says, in the user's names and units: edges, changes, verdicts and simulations."""
