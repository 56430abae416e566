"""Ten million synthetic posts at K = 1000 on 2 ranks, with a checkpoint and a resume."""

import re
import statistics
from pathlib import Path

import numpy as np

from benchmarks.harness import ADLDA, MPIRUN, Bench, flags, metrics, row, table, training_seconds

TOPICS, CHUNK = 1000, 250_000


def synthesise(bench: Bench, count: int) -> Path:
    """Each post takes the topic mix and the length of a real one, and draws its words from a model of the real
    posts. New words are added at the rate that keeps the vocabulary growing as the root of the tokens (Heaps)."""
    mixes = bench.fresh()
    model = bench.train(bench.corpus("weibo"), topics=TOPICS, sweeps=60, doc_topics=mixes)
    cells = [line.split("\t") for line in bench.adlda("export", model, to="counts", out="-").output.splitlines()]
    cells.sort(key=lambda cell: int(cell[1]))
    repeats = np.array([int(cell[2]) for cell in cells])
    urn = np.repeat(np.array([cell[0] for cell in cells], object), repeats)  # All tokens, by topic.
    sizes = np.bincount([int(cell[1]) for cell in cells], repeats, TOPICS).astype(int)
    starts, vocabulary = np.cumsum(sizes) - sizes, len(set(urn))

    real: list[list[int]] = []  # Each real post's tokens' topics.
    for line in mixes.read_text().splitlines():
        length = int(re.findall(r'"known": (\d+)', line)[0])
        real.append(
            [
                int(k)
                for k, share in re.findall(r"\[(\d+), ([^]]+)\]", line)
                for _ in range(max(1, round(float(share) * length)))
            ]
        )
    topics, ends = np.concatenate(real), np.cumsum([len(post) for post in real])
    generator, path, new_words = np.random.default_rng(1), bench.fresh(), 0
    with path.open("w") as file:
        for chunk in range(count // CHUNK):
            words = urn[starts[topics] + (generator.random(len(topics)) * sizes[topics]).astype(int)]
            due = int(vocabulary * ((chunk + 1) ** 0.5 - 1))
            words[generator.choice(len(words), due - new_words, replace=False)] = [
                f"新{n}" for n in range(new_words, due)
            ]
            new_words, tokens = due, words.tolist()
            file.writelines(
                " ".join(tokens[first:end]) + "\n" for first, end in zip([0, *ends[:-1]], ends, strict=True)
            )
    return path


def measure(bench: Bench, corpus: Path) -> None:
    out, peaks = bench.fresh(), []
    for sweeps in (4, 8):
        usage = bench.fresh()
        timed = ["sh", "-c", f'exec /usr/bin/time -f %M -o {usage}-$OMPI_COMM_WORLD_RANK "$@"', "sh"]
        bench.run(
            *MPIRUN,
            "-np",
            2,
            *timed,
            ADLDA,
            "train",
            corpus,
            *flags(topics=TOPICS, sweeps=sweeps, resume=True, out=out),
        )
        peaks.append([1024 * int(Path(f"{usage}-{rank}").read_text()) for rank in (0, 1)])
    first, second = np.max(peaks, axis=0)
    size = bench.adlda("inspect", corpus, json=True).json()
    speed = size["tokens"] / statistics.median(training_seconds([sweep]) for sweep in metrics(out)[1:])
    row(
        *(f"{size[key]:,}" for key in ("documents", "tokens", "vocabulary")),
        f"{speed / 1e6:.1f}",
        f"{(first + second) / size['tokens']:.1f}",
        f"{first / second:.2f}",
        f"{metrics(out)[-1]['merge_bytes'] / 1e6:.0f}",
    )


def run(bench: Bench) -> None:
    large = synthesise(bench, 10_000_000)
    with large.open() as lines:
        small = bench.write(next(lines).rstrip("\n") for _ in range(1_000_000))
    table(
        "Synthetic posts, K = 1000, 2 ranks; 4 sweeps, then 4 more after resuming.",
        ["posts", "tokens", "words", "million tokens/s", "peak bytes a token", "rank 0 over rank 1", "merge MB"],
    )
    for corpus in (small, large):
        measure(bench, corpus)
