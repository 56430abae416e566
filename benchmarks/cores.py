"""The default job on 1 to 64 ranks. ONLY takes 100, 1000, two, many, check, shards, others and large."""

import statistics
from pathlib import Path

from benchmarks import defaults, scale
from benchmarks.critical_path import Estimate, estimate
from benchmarks.harness import ADLDA, Bench, Json, flags, median_of, metrics, row, table

COSTS = ["seconds", "sweeps", *defaults.QUALITY]


def estimated(bench: Bench, corpus: Path, ranks: int, program: Path = ADLDA, **named: object) -> tuple[Estimate, Path]:
    out = bench.fresh()
    return estimate(bench, ranks, program, "train", corpus, *flags(out=out, threads=1, **named)), out


def many_ranks(bench: Bench, corpus: Path, ranks: int, topics: int, program: Path = ADLDA) -> Json:
    runs: list[Json] = []
    for seed in defaults.SEEDS:
        cost, out = estimated(bench, corpus, ranks, program, topics=topics, seed=seed)
        runs.append(bench.scores(out) | {"seconds": cost.seconds, "sweeps": len(metrics(out)), "cost": cost})
    return defaults.summary(runs) | {"cost": sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]["cost"]}


def parts(cost: Estimate) -> list[str]:
    seconds = (cost.link_seconds, cost.serial_seconds, cost.work_seconds)
    return [*(f"{part:.1f}" for part in seconds), f"{cost.moved_bytes / 1e6:.0f}"]


def speedups(bench: Bench, corpus: Path) -> None:
    texts = (corpus, bench.corpus("weibo.test"))
    columns = ["K", "run", *COSTS, "speedup", "link", "rank 0 alone", "all ranks' work", "MB moved"]
    table("The whole command. Several ranks are estimated. The speedup is over the release on one core.", columns)
    for topics in [each for each in defaults.TOPICS if bench.wants(str(each))]:
        base, own = defaults.side_by_side(bench, texts, topics=topics)

        def show(name: str, result: Json, topics: int = topics, base: Json = base) -> None:
            more = parts(result["cost"]) if "cost" in result else [""] * 4
            row(topics, name, *defaults.cells(result), f"{base['seconds'] / result['seconds']:.2f}×", *more)

        show("the release, one core", base)
        show("one core", own)
        if bench.wants("two"):
            show("the release, 2 ranks", many_ranks(bench, corpus, 2, topics, bench.release()))
            show("2 ranks", many_ranks(bench, corpus, 2, topics))
        if bench.wants("many"):
            for ranks in (16, 64) if topics == 1000 else (64,):
                show(f"{ranks} ranks", many_ranks(bench, corpus, ranks, topics))


def check(bench: Bench, corpus: Path) -> None:
    table("The estimate against a real run, K = 100.", ["ranks", "real seconds", "estimated"])
    for ranks in (1, 2):
        real = bench.adlda("train", corpus, out=bench.fresh(), topics=100, threads=1, ranks=ranks)
        row(ranks, f"{real.seconds:.1f}", f"{estimated(bench, corpus, ranks, topics=100)[0].seconds:.1f}")


def shards(bench: Bench, corpus: Path) -> None:
    table("A late sweep on one thread, K = 1000.", ["shards", "sampling, seconds", "merging"])
    warm = bench.train(corpus, topics=1000, threads=1, sweeps=20)
    for count in (1, 64):
        bench.adlda("train", corpus, out=warm, resume=True, threads=1, shards=count, sweeps=len(metrics(warm)) + 9)
        skipped = len(metrics(warm)) - 7
        row(count, *(f"{median_of(key, warm, skipped):.3f}" for key in ("sample_seconds", "merge_seconds")))


def other_jobs(bench: Bench, corpus: Path) -> None:
    table("Other jobs at K = 100, estimated.", ["job", "ranks", "seconds", "link", "rank 0 alone", "work", "MB moved"])
    jobs = {"the mixture": (corpus, "mixture"), "raw posts": (bench.corpora / "weibo_dated.tsv.zst", "gibbs")}
    for name, (text, algorithm) in jobs.items():
        for ranks in (1, 64):
            cost, _ = estimated(bench, text, ranks, topics=100, algorithm=algorithm)
            row(name, ranks, f"{cost.seconds:.1f}", *parts(cost))


def ten_million(bench: Bench) -> None:
    corpus = scale.synthesise(bench, 10_250_000)
    held_out = max(corpus.iterdir()).rename(bench.fresh(".txt.zst"))
    tokens = bench.adlda("inspect", corpus, json=True).json()["tokens"]
    columns = ["run", *COSTS, "link", "rank 0 alone", "all ranks' work", "MB moved"]
    table("Ten million synthetic posts, K = 1000, estimated.", [*columns, "bytes a token", "MB a rank", "most"])
    for name, ranks, program in (("64 ranks", 64, ADLDA), ("one", 1, ADLDA), ("the release, one", 1, bench.release())):
        cost, out = estimated(bench, corpus, ranks, program, topics=1000)
        result = bench.evaluate(out, held_out)
        peaks = (sum(cost.peak_bytes) / tokens, statistics.median(cost.peak_bytes) / 1e6, max(cost.peak_bytes) / 1e6)
        cells = defaults.cells(result | {"seconds": cost.seconds, "sweeps": len(metrics(out))})
        row(name, *cells, *parts(cost), *(f"{peak:.0f}" for peak in peaks))


def run(bench: Bench) -> None:
    corpus = bench.corpora / "weibo.train.txt.zst"
    if any(bench.wants(str(topics)) for topics in defaults.TOPICS):
        speedups(bench, corpus)
    if bench.wants("check"):
        check(bench, corpus)
    if bench.wants("shards"):
        shards(bench, corpus)
    if bench.wants("others"):
        other_jobs(bench, corpus)
    if bench.wants("large"):
        ten_million(bench)
