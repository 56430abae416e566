"""Whole commands on many cores: estimated for 64, and measured for two."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.critical_path import estimate
from benchmarks.harness import Bench, Json, Rows
from benchmarks.synthetic import recombined_posts

ONE_HOST, FOUR_HOSTS, ONLY_RANKS = (1, 64), (4, 16), (64, 1)
PARTS = 40


def dated_rows(bench: Bench, count: int) -> Iterator[str]:
    for number, text in enumerate(islice(recombined_posts(bench), count)):
        yield f'{number},2020-02-{1 + 28 * number // count:02},"{text}"'


def raw_table(bench: Bench, rows: Iterator[str]) -> Path:
    return bench.write(["id,date,text", *rows], ".csv")


def million_posts(bench: Bench) -> Path:
    return raw_table(bench, dated_rows(bench, bench.sized(1_000_000, 1000)))


def compare(bench: Bench, job: str, words: list[object], *layouts: tuple[int, int], out: Path | None = None) -> Rows:
    """A real run on one core, which writes to `out`, and then an estimate for each layout of ranks and threads."""
    alone = bench.adlda(*words, out=out or bench.fresh())
    yield {"job": job, "ranks": 1, "threads": 1, "seconds": alone.cpu_seconds, "MB": alone.peak_mb}
    for ranks, threads in layouts:
        cost = estimate(bench, bench.sized(ranks, min(ranks, 2)), threads, *words, "--out", bench.fresh())
        row: Json = {"job": job, "ranks": ranks, "threads": threads, "seconds": cost.seconds}
        yield row | {
            "MB": cost.peak_mb if ranks == 1 else None,
            "link, s": cost.link_seconds if ranks > 1 else None,
            "serial, s": cost.serial_seconds,
            "work, s": cost.work_seconds,
            "speedup": alone.cpu_seconds / cost.seconds,
        }


def many_cores(bench: Bench) -> Rows:
    segmented = ["train", bench.corpus("weibo.train"), "--topics", bench.topics(1000)]
    yield from compare(bench, "`train`, segmented posts", segmented, ONE_HOST, FOUR_HOSTS, ONLY_RANKS)
    raw, model = million_posts(bench), bench.fresh()
    yield from compare(bench, "`train`, raw posts", ["train", raw], ONE_HOST, FOUR_HOSTS, out=model)
    yield from compare(bench, "`infer`", ["infer", model, raw], ONE_HOST)
    yield from compare(bench, "`trends`", ["trends", model, raw, "--time-column", "date"], ONE_HOST)
    yield from compare(bench, "`index`", ["index", model, raw], ONE_HOST)


def ten_million(bench: Bench) -> Rows:
    count, folder = bench.sized(10_000_000, 1000), bench.fresh()
    rows = dated_rows(bench, count)
    folder.mkdir()
    for part in range(PARTS):
        bench.run("zstd", "--rm", raw_table(bench, islice(rows, count // PARTS)), "-o", folder / f"{part:02}.csv.zst")
    yield from compare(bench, "`train`", ["train", folder], ONE_HOST)


def two_cores(bench: Bench) -> Rows:
    raw = million_posts(bench)
    alone = bench.adlda("train", raw, out=bench.fresh()).seconds
    for ranks, threads in ((1, 2), (2, 1)):
        real = bench.adlda("train", raw, out=bench.fresh(), threads=threads, ranks=ranks, cores=2).seconds
        estimated = estimate(bench, ranks, threads, "train", raw, "--out", bench.fresh(), cores=2).seconds
        yield {"ranks": ranks, "threads": threads, "estimate, s": estimated, "real, s": real, "speedup": alone / real}
