"""From files and tables to episodes: reading, splitting, choosing the columns, and checking their values."""
