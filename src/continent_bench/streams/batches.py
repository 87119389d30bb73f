"""A batch is the seeds of one job. Its files are named after its first and last seed, such as 0-4."""


def batch_name(seeds: range) -> str:
    return f"{seeds[0]}-{seeds[-1]}"


def seed_range(batch: str) -> range:
    first, last = map(int, batch.split("-"))
    return range(first, last + 1)
