"""The default algorithm: it keeps each episode's rows, and puts the score and the search to work on them."""
