"""GES (causal-learn) on each episode alone."""

from collections.abc import Iterator

from causallearn.search.ScoreBased.GES import ges

from continent_bench.answers import Answer, Graph, Rows, each_episode, from_causal_learn


def run(episodes: list[Rows], seed: int, *, score: str = "local_score_BIC") -> Iterator[Answer]:
    def learn(rows: Rows) -> Graph:
        found = ges(rows, score_func=score)
        return from_causal_learn(found["G"].graph)

    return each_episode(learn, episodes)
