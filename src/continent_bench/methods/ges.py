"""GES (causal-learn) on each episode alone."""

from collections.abc import Iterator

from causallearn.search.ScoreBased.GES import ges

from continent_bench.answers import Answer, Rows, each_episode, from_causal_learn


def run(episodes: list[Rows], seed: int, *, score: str = "local_score_BIC") -> Iterator[Answer]:
    return each_episode(lambda rows: from_causal_learn(ges(rows, score_func=score)["G"].graph), episodes)
