"""Whole commands on 64 cores, estimated. ONLY takes small, check and large."""

import random
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.critical_path import estimate
from benchmarks.harness import ADLDA, MPIRUN, Bench, row, table

LAYOUTS = [(1, 64), (4, 16), (64, 1)]
COLUMNS = ["job", "ranks", "threads", "seconds", "speedup", "link", "serial", "work"]
POSTS_IN_PART = 250_000


def recombined_posts(bench: Bench, count: int) -> Iterator[str]:
    """Rows of raw posts, each with two clauses from each of three real ones. They take as long to tokenize as real
    posts, and few are copies."""
    lines = bench.lines("weibo_dated.tsv") + bench.lines("weibo_raw.txt")
    texts = sorted({line.rpartition("\t")[2].replace('"', "").strip() for line in lines} - {""})
    posts = [re.findall("[^，。！？；]*[，。！？；]|.+", text) for text in texts]
    generator = random.Random(1)
    for number in range(count):
        clauses = [each for post in generator.sample(posts, 3) for each in generator.sample(post, min(len(post), 2))]
        user, day = generator.randrange(count // 10 + 1), 1 + 28 * number // count
        yield f'{number},u{user},2020-02-{day:02},"{"".join(clauses)}"'


def raw_table(bench: Bench, rows: Iterator[str]) -> Path:
    return bench.write(["id,user,date,text", *rows], ".csv")


def raw_parts(bench: Bench, count: int) -> Path:
    folder, rows = bench.fresh(), recombined_posts(bench, count)
    folder.mkdir()
    for part in range(count // POSTS_IN_PART):
        bench.run("zstd", "--rm", raw_table(bench, islice(rows, POSTS_IN_PART)), "-o", folder / f"{part:02}.csv.zst")
    return folder


def compare(bench: Bench, job: str, words: list[object], layouts: list[tuple[int, int]], runs: int) -> None:
    """Each layout's best run, since a host that lags can only lengthen an estimate."""
    one_core = min(bench.adlda(*words, out=bench.fresh(), threads=1).cpu_seconds for _ in range(runs))
    row(job, 1, 1, f"{one_core:.1f}", "", "", "", "")
    for ranks, threads in layouts:
        costs = [estimate(bench, ranks, threads, *words, "--out", bench.fresh()) for _ in range(runs)]
        cost = min(costs, key=lambda each: each.seconds)
        parts = (f"{cost.link_seconds:.2f}", f"{cost.serial_seconds:.2f}", f"{cost.work_seconds:.0f}")
        row(job, ranks, threads, f"{cost.seconds:.2f}", f"{one_core / cost.seconds:.0f}×", *parts)


def small_jobs(bench: Bench, segmented: Path, raw: Path, runs: int = 2) -> None:
    table("The whole command. Several cores are estimated.", COLUMNS)
    compare(bench, "segmented posts, K = 1000", ["train", segmented, "--topics", 1000], LAYOUTS, runs)
    compare(bench, "a million raw posts", ["train", raw], LAYOUTS[:2], runs)
    model = bench.train(raw)
    compare(bench, "`infer` of those", ["infer", model, raw], LAYOUTS[:1], runs)
    compare(bench, "`trends` of those", ["trends", model, raw, "--time-column", "date"], LAYOUTS[:1], runs)
    compare(bench, "`index` of those", ["index", model, raw], LAYOUTS[:1], runs)


def check(bench: Bench, raw: Path) -> None:
    table("The estimate against a real run, on a million raw posts.", ["ranks", "threads", "real seconds", "estimated"])
    for ranks, threads in ((1, 2), (2, 1)):
        real = bench.adlda("train", raw, out=bench.fresh(), threads=threads, ranks=ranks)
        cost = estimate(bench, ranks, threads, "train", raw, "--out", bench.fresh())
        row(ranks, threads, f"{real.seconds:.1f}", f"{cost.seconds:.1f}")


def large_job(bench: Bench, parts: Path) -> None:
    table("Ten million raw posts in 40 parts.", COLUMNS)
    compare(bench, "ten million raw posts", ["train", parts], LAYOUTS[:2], runs=1)
    table("Their memory, in real runs.", ["ranks", "threads", "the sum of the ranks' peaks, GB"])
    for ranks, threads in LAYOUTS[:2]:
        peaks = bench.fresh()
        launcher = [*MPIRUN, "--bind-to", "none", "--mca", "mpi_yield_when_idle", 1, "-np", ranks]
        timer = ["/usr/bin/time", "--append", "--output", peaks, "--format", "%M"]
        bench.run(*launcher, *timer, ADLDA, "train", parts, "--threads", threads, "--out", bench.fresh())
        row(ranks, threads, f"{sum(map(int, peaks.read_text().split())) * 1024 / 1e9:.1f}")


def run(bench: Bench) -> None:
    raw = raw_table(bench, recombined_posts(bench, 1_000_000))
    if bench.wants("small"):
        small_jobs(bench, bench.corpus("weibo.train"), raw)
    if bench.wants("check"):
        check(bench, raw)
    if bench.wants("large"):
        large_job(bench, raw_parts(bench, 10_000_000))
