"""Which trainer and weighting gives the best topics on Weibo."""

from benchmarks.harness import Bench, Json, row, table

TOPICS = 100


def show(name: str, weighting: str, seconds: float, scores: Json) -> None:
    figures = (f"{scores[key]:.3f}" for key in ("pmi", "pmi_median", "npmi", "diversity"))
    row(name, weighting, f"{seconds:.0f}", *figures, f"{scores['perplexity']:.0f}" if scores["perplexity"] else "")


def run(bench: Bench) -> None:
    corpus, test = bench.corpus("weibo"), bench.corpus("weibo.test")
    runs = bench.adlda(
        "compare", corpus, test=test, topics=TOPICS, weightings="tf,tfidf", eval_every=100, out=bench.fresh(), json=True
    )
    table(
        f"Weibo, K = {TOPICS}, the defaults.",
        ["trainer", "weighting", "seconds", "PMI", "median PMI", "NPMI", "diversity", "perplexity"],
    )
    for each in runs.json():
        show(each["algorithm"], each["weighting"], each["seconds"], each)
    for weighting in ("tf", "tfidf"):
        vw = bench.peer(
            "vw", corpus=corpus, topics=TOPICS, alpha=0.1, beta=0.1, minibatch=256, sweeps=2, weighting=weighting
        )
        show("Vowpal Wabbit", weighting, vw["seconds"], bench.scores("--topic-words", vw["out"] / "topic_words.txt"))
