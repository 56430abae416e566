"""The Python package beside the command line, tomotopy and scikit-learn. ONLY takes `command` or `peers`."""

from statistics import mean, median

from benchmarks.harness import Bench, row, table

SEEDS, CORES, TOPICS = (1, 2, 3), 2, 100
#: scikit-learn sets how many can be afforded.
FITTED, TRANSFORMED = 20_000, 5000


def run(bench: Bench) -> None:
    new = bench.write(bench.documents("weibo.test")[:TRANSFORMED])
    settings = {"topics": TOPICS, "infer": new}
    if bench.wants("command"):
        corpus, runs = bench.corpus("weibo"), []
        for seed in SEEDS:
            command = bench.adlda("train", corpus, out=bench.fresh(), topics=TOPICS, seed=seed, cores=CORES)
            own = bench.peer("library", CORES, library="adlda", corpus=corpus, seed=seed, **settings)
            runs.append((command.seconds, own["fit"], command.peak_mb, own["mb"]))
        command_seconds, seconds, command_mb, mb = map(median, zip(*runs, strict=True))
        table("The default job on Weibo.", ["", "`adlda train`", "`fit`", "ratio"])
        row("seconds", f"{command_seconds:.1f}", f"{seconds:.1f}", f"{seconds / command_seconds:.2f}")
        row("MB", f"{command_mb:.0f}", f"{mb:.0f}", f"{mb / command_mb:.2f}")
    if bench.wants("peers"):
        corpus = bench.write(bench.documents("weibo")[:FITTED])
        table(
            f"Fitting {FITTED:,} posts, and transforming {TRANSFORMED:,}.",
            ["library", "fit, s", "held-out NPMI", "transform, s", "one post: median, ms", "99th percentile"],
        )
        for library in ("adlda", "tomotopy", "sklearn"):
            fits = [
                bench.peer("library", CORES, library=library, corpus=corpus, seed=seed, **settings) for seed in SEEDS
            ]
            npmi = mean(bench.scores("--topic-words", fit["out"] / "topic_words.txt")["npmi"] for fit in fits)
            fitting, whole, usual, slow = (
                median(fit[key] for fit in fits) for key in ("fit", "transform", "median", "p99")
            )
            row(library, f"{fitting:.1f}", f"{npmi:.3f}", f"{whole:.2f}", f"{1000 * usual:.2f}", f"{1000 * slow:.2f}")
