"""What all benchmarks share: the corpora, running programs on given cores, and tables."""

import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ADLDA = Path(os.environ.get("ADLDA", ROOT / "build/adlda"))
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe"]
MALLET = [ROOT / "build/peers/mallet/bin/java", "-cp", ROOT / "build/peers/mallet/dist/*"]
RELEASE = "5097984"
Json = dict[str, Any]


@dataclass
class Finished:
    output: str
    seconds: float
    peak_mb: float
    cpu_seconds: float

    def json(self) -> Any:
        return json.loads(self.output)


def flags(**named: object) -> list[str]:
    """flags(eval_every=1, resume=True) is --eval-every 1 --resume."""
    words = []
    for name, value in named.items():
        words += ["--" + name.replace("_", "-")] + ([] if value is True else [str(value)])
    return words


def metrics(run: Path) -> list[Json]:
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]


def training_seconds(sweeps: Iterable[Json]) -> float:
    return float(sum(sweep["sample_seconds"] + sweep["merge_seconds"] for sweep in sweeps))


def median_of(key: str, run: Path, skipped: int) -> float:
    """The median of a metric over the sweeps after the first `skipped`."""
    return float(statistics.median(sweep[key] for sweep in metrics(run)[skipped:]))


def fixed_priors(topics: int) -> Json:
    return {"topics": topics, "alpha": 0.1 if topics <= 100 else 0.05, "beta": 0.01}


def table(title: str, columns: Sequence[str]) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


class Bench:
    def __init__(self, corpora: Path, scratch: Path, only: Sequence[str]) -> None:
        self.corpora, self.scratch, self.only = corpora, scratch, only
        self.numbers = itertools.count()

    def wants(self, name: str) -> bool:
        return not self.only or name in self.only

    def fresh(self, suffix: str = "") -> Path:
        return self.scratch / f"{next(self.numbers)}{suffix}"

    def lines(self, name: str) -> list[str]:
        text = subprocess.run(["zstdcat", self.corpora / f"{name}.zst"], capture_output=True, check=True).stdout
        return text.decode().split("\n")[:-1]

    def write(self, lines: Iterable[str], suffix: str = ".txt") -> Path:
        path = self.fresh(suffix)
        with path.open("w") as file:
            file.writelines(line + "\n" for line in lines)
        return path

    def documents(self, name: str) -> list[str]:
        """A corpus as one line of tokens for each document. `weibo` is the first 250,000 training posts."""
        if name == "weibo":
            return self.lines("weibo.train.txt")[:250_000]
        if name not in ("kos", "nips"):
            return self.lines(f"{name}.txt")
        count, _, _, *triples = self.lines(f"docword.{name}.txt")
        tokens: list[list[str]] = [[] for _ in range(int(count))]
        for document, word, repeats in map(str.split, triples):
            tokens[int(document) - 1] += [word] * int(repeats)
        return [" ".join(words) for words in tokens]

    def corpus(self, name: str) -> Path:
        path = self.scratch / f"{name}.txt"
        return path if path.exists() else self.write(self.documents(name)).rename(path)

    def run(self, *command: object, cores: int | None = None) -> Finished:
        usage = self.fresh()
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        words = ["taskset", "-c", allowed, "/usr/bin/time", "-o", usage, "-f", "%M %U %S", *command]
        start = time.perf_counter()
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True, cwd=ROOT, check=False)
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-3000:]}")
        seconds = time.perf_counter() - start
        kilobytes, user, system = map(float, usage.read_text().split())
        return Finished(done.stdout, seconds, kilobytes * 1024 / 1e6, user + system)

    def adlda(self, *words: object, ranks: int = 1, cores: int | None = None, **named: object) -> Finished:
        launcher = [*MPIRUN, "-np", str(ranks)] if ranks > 1 else []
        return self.run(*launcher, ADLDA, *words, *flags(**named), cores=cores)

    def release(self) -> Path:
        """The last release's program, built from the repository's history."""
        folder = ROOT / "build/peers/release"
        if not (folder / "build/adlda").exists():
            folder.mkdir(parents=True, exist_ok=True)
            self.run("git", "archive", "--output", folder / "source.tar", RELEASE)
            self.run("tar", "-C", folder, "-xf", folder / "source.tar")
            self.run("cmake", "-S", folder, "-B", folder / "build")
            self.run("cmake", "--build", folder / "build", "--target", "adlda", "--parallel", os.cpu_count())
        return folder / "build/adlda"

    def train(self, corpus: Path, **named: Any) -> Path:
        out = self.fresh()
        self.adlda("train", corpus, out=out, **named)
        return out

    def scores(self, *words: object) -> Json:
        """`adlda eval` on the held-out Weibo posts."""
        return self.evaluate(*words, self.corpus("weibo.test"))

    def evaluate(self, *words: object) -> Json:
        """Models are compared under Gibbs inference, which favours no approximation."""
        return dict(self.adlda("eval", *words, method="gibbs", json=True).json())

    def peer(self, name: str, cores: int = 1, **settings: object) -> Json:
        """Runs benchmarks/peers/run_NAME.py in a process of its own. Its files go to the result's `out`."""
        out = self.fresh()
        out.mkdir()
        settings |= {"out": out, "threads": cores}
        done = self.run(
            sys.executable, "-m", f"benchmarks.peers.run_{name}", json.dumps(settings, default=str), cores=cores
        )
        return {**json.loads(done.output.splitlines()[-1]), "out": out, "peak_mb": done.peak_mb}

    def mallet(self, cores: int = 1, **settings: object) -> Json:
        out = self.fresh()
        out.mkdir()
        settings = {"seed": 1, "optimize": 0, "threads": cores, "out": out} | settings
        properties = [f"-D{name}={value}" for name, value in settings.items()]
        driver = ROOT / "benchmarks/peers/MalletRun.java"
        done = self.run(*MALLET, *properties, driver, cores=cores)
        return {**done.json(), "out": out, "peak_mb": done.peak_mb}
