"""Two ranks and two threads against one core, and the instruction sets against each other."""

import statistics
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.harness import ADLDA, Bench, fixed_priors, flags, metrics, row, table, training_seconds

ROUNDS = 3


def sweep_seconds(run: Path) -> float:
    return statistics.median(training_seconds([sweep]) for sweep in metrics(run)[1:])


def run(bench: Bench) -> None:
    posts = bench.documents("weibo")
    whole, halves = bench.write(posts), [bench.write(posts[half::2]) for half in (0, 1)]
    table(
        f"Speed of a sweep, merge included, on Weibo: the median of {ROUNDS} rounds.",
        ["K", "run", "against one core", "against two runs on half the posts each"],
    )
    for topics in (1000, 100):
        settings = fixed_priors(topics) | {"sweeps": 12, "eval_every": 100, "threads": 1}

        def on_core(core: int, settings: dict[str, Any] = settings) -> float:
            out = bench.fresh()
            bench.run("taskset", "-c", core, ADLDA, "train", halves[core], *flags(out=out, **settings))
            return sweep_seconds(out)

        kinds: dict[str, dict[str, Any]] = {
            "one core": {},
            "2 ranks": {"ranks": 2},
            "2 threads": {"threads": 2},
            "one core, AVX2": {"simd": "avx2"},
        }
        rounds = []
        for _ in range(ROUNDS):
            seconds = {name: sweep_seconds(bench.train(whole, **settings | kind)) for name, kind in kinds.items()}
            with ThreadPoolExecutor() as pool:
                rounds.append(seconds | {"apart": max(pool.map(on_core, (0, 1)))})
        for name in list(kinds)[1:]:
            one, apart = (
                statistics.median(each[base] / each[name] for each in rounds) for base in ("one core", "apart")
            )
            row(topics, name, f"{one:.2f}×", f"{apart:.0%}" if name.startswith("2") else "")
