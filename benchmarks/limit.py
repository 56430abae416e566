"""How far the sampler is from what one core's memory and clock allow."""

import re
import timeit
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, fixed_priors, median_of, row, table

INDEX_BYTES, LINE_BYTES = 6, 64


def copy_bytes_per_second() -> float:
    source, target = np.ones(1 << 28, np.uint8), np.ones(1 << 28, np.uint8)
    return 2 * source.nbytes / min(timeit.repeat(lambda: np.copyto(target, source), number=1, repeat=5))


def run(bench: Bench) -> None:
    hertz = 1e6 * float(re.findall(r"cpu MHz\s*: ([\d.]+)", Path("/proc/cpuinfo").read_text())[0])
    bandwidth, posts = copy_bytes_per_second(), bench.documents("weibo")
    table(
        f"A token's cost on one core at a nominal {hertz / 1e9:.1f} GHz, which copies {bandwidth / 1e9:.0f} GB/s.",
        ["posts", "K", "ns", "cycles", "slots summed", "bytes read", "share of the bandwidth"],
    )
    # The assignments of 10,000 posts fit in the L2 cache.
    for count, topics in [(250_000, 100), (250_000, 1000), (10_000, 100)]:
        lengths = np.array([len(post.split()) for post in posts[:count]])
        slots = np.average(np.ceil(lengths / 8) * 8, weights=lengths)
        # Its entry in the index, and every cache line of its document, which starts at any multiple of 16 bytes.
        read = INDEX_BYTES + 2 * slots + LINE_BYTES - 16
        trained = bench.train(bench.write(posts[:count]), sweeps=30, eval_every=30, cores=1, **fixed_priors(topics))
        seconds = median_of("sample_seconds", trained, 1) / lengths.sum()
        figures = (f"{figure:.0f}" for figure in (seconds * 1e9, seconds * hertz, slots, read))
        row(f"{count:,}", topics, *figures, f"{read / seconds / bandwidth:.0%}")
