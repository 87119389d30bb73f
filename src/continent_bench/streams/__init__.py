"""From a source's data to streams of episodes, with the truth about each stream kept apart from it."""
