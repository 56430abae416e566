"""Posts as they are against posts pooled by author, scored on posts that neither has seen."""

from benchmarks.harness import Bench, row, table


def run(bench: Bench) -> None:
    header, *posts = bench.lines("weibo_authors.tsv")
    training = bench.write([header, *(post for index, post in enumerate(posts) if index % 5)], ".tsv")
    test = bench.write([header, *posts[::5]], ".tsv")
    table(
        "Four fifths of the posts train 50 topics, with the defaults.",
        ["documents", "trainer", "PMI", "NPMI", "diversity", "perplexity"],
    )
    for name, grouping in [("posts", []), ("authors", ["--group-by", "author"])]:
        runs = bench.adlda(
            "compare",
            training,
            *grouping,
            algorithms="gibbs,online-vb",
            topics=50,
            json=True,
            test=test,
            out=bench.fresh(),
        )
        for each in runs.json():
            row(
                name,
                each["algorithm"],
                *(f"{each[key]:.3f}" for key in ("pmi", "npmi", "diversity")),
                f"{each['perplexity']:.0f}",
            )
