"""From a config to jobs, and the job that runs a method on a batch of streams."""
