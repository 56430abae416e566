"""Ten million synthetic posts in compressed parts: the default job at K = 1000 on 2 ranks, and a resume."""

import re
import shutil
import statistics
from pathlib import Path

import numpy as np

from benchmarks.harness import ADLDA, MPIRUN, Bench, flags, metrics, row, table, training_seconds

TOPICS, CHUNK, PLAIN_SWEEPS = 1000, 250_000, 500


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
    generator, folder, new_words = np.random.default_rng(1), bench.fresh(), 0
    folder.mkdir()
    for chunk in range(count // CHUNK):
        words = urn[starts[topics] + (generator.random(len(topics)) * sizes[topics]).astype(int)]
        due = int(vocabulary * ((chunk + 1) ** 0.5 - 1))
        words[generator.choice(len(words), due - new_words, replace=False)] = [f"新{n}" for n in range(new_words, due)]
        new_words, tokens = due, words.tolist()
        part = bench.write(" ".join(tokens[first:end]) for first, end in zip([0, *ends[:-1]], ends, strict=True))
        bench.run("zstd", "--rm", part, "-o", folder / f"part-{chunk:05}.txt.zst")
    return folder


def train(bench: Bench, corpus: Path, out: Path, **named: object) -> tuple[float, list[int]]:
    """The seconds, and each rank's peak bytes."""
    usage = bench.fresh()
    timed = ["sh", "-c", f'exec /usr/bin/time -f %M -o {usage}-$OMPI_COMM_WORLD_RANK "$@"', "sh"]
    done = bench.run(*MPIRUN, "-np", 2, *timed, ADLDA, "train", corpus, *flags(topics=TOPICS, out=out, **named))
    return done.seconds, [1024 * int(Path(f"{usage}-{rank}").read_text()) for rank in (0, 1)]


def measure(bench: Bench, corpus: Path) -> None:
    out = bench.fresh()
    seconds, peaks = train(bench, corpus, out)
    sweeps = metrics(out)
    _, resumed_peaks = train(bench, corpus, out, resume=True, sweeps=len(sweeps) + 1)
    first, second = np.max([peaks, resumed_peaks], axis=0)
    alone, shared = (bench.adlda("inspect", corpus, json=True, threads=1, ranks=ranks) for ranks in (1, 2))
    size, plain = alone.json(), statistics.median(training_seconds([sweep]) for sweep in sweeps[1:])
    row(
        *(f"{size[key]:,}" for key in ("documents", "tokens", "vocabulary")),
        *(f"{part:.0f}" for part in (seconds, training_seconds(sweeps[:1]), len(sweeps))),
        f"{size['tokens'] / plain / 1e6:.1f}",
        f"**{PLAIN_SWEEPS * plain / seconds:.1f}×**",
        f"{(first + second) / size['tokens']:.1f}",
        f"{first / second:.2f}",
        f"{sweeps[-1]['merge_bytes'] / 1e6:.0f}",
        f"{alone.seconds:.1f}, {shared.seconds:.1f}",
    )


def run(bench: Bench) -> None:
    large, small = synthesise(bench, 10_000_000), bench.fresh()
    small.mkdir()
    for part in sorted(large.iterdir())[: 1_000_000 // CHUNK]:
        shutil.copy(part, small)
    costs = ["seconds", "to sweep 1", "sweeps", "million tokens/s", f"against {PLAIN_SWEEPS} sweeps"]
    others = ["peak bytes a token", "rank 0 over rank 1", "merge MB", "reading on 1 and 2 ranks"]
    table("Synthetic posts, K = 1000, 2 ranks, the whole command.", ["posts", "tokens", "words", *costs, *others])
    for corpus in (small, large):
        measure(bench, corpus)
