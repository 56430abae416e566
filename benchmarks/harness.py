"""What all benchmarks share: the corpora, and running adlda and its peers on given cores."""

import itertools
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ADLDA = Path(os.environ.get("ADLDA", ROOT / "build/adlda"))
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
MALLET = [ROOT / "build/peers/mallet/bin/java", "-cp", ROOT / "build/peers/mallet/dist/*"]
Json = dict[str, Any]
#: What a benchmark gives: the rows of its table, each with a name or one number under a column's heading.
Rows = Iterator[Json]


@dataclass
class Finished:
    output: str
    seconds: float
    peak_mb: float
    cpu_seconds: float

    def json(self) -> Any:
        return json.loads(self.output)

    def json_lines(self) -> list[Json]:
        return [json.loads(line) for line in self.output.splitlines()]


def flags(**named: object) -> list[str]:
    """flags(eval_every=1, resume=True) is --eval-every 1 --resume."""
    words = []
    for name, value in named.items():
        words += ["--" + name.replace("_", "-")] + ([] if value is True else [str(value)])
    return words


def metrics(run: Path) -> list[Json]:
    return [json.loads(line) for line in (run / "metrics.jsonl").read_text().splitlines()]


def training_seconds(run: Path) -> float:
    return float(sum(sweep["sample_seconds"] + sweep["merge_seconds"] for sweep in metrics(run)))


def fixed_priors_for(topics: int) -> Json:
    return {"topics": topics, "alpha": 0.1 if topics <= 100 else 0.05, "beta": 0.01}


def quality(scores: Json) -> Json:
    """The columns for a result of `eval`."""
    return {"perplexity": scores["perplexity"], "NPMI": scores["npmi"], "diversity": scores["diversity"]}


def means(runs: Iterable[Json]) -> Json:
    """Each column's mean over the runs that have a number in it."""
    columns: dict[str, list[float]] = {}
    for run in runs:
        for heading, value in run.items():
            columns.setdefault(heading, []).extend([] if value is None else [float(value)])
    return {heading: statistics.mean(values) if values else None for heading, values in columns.items()}


class Bench:
    """A trial only shows that the benchmarks still run, so it has tiny corpora and one seed."""

    def __init__(self, corpora: Path, scratch: Path, is_trial: bool) -> None:
        self.corpora, self.scratch, self.is_trial = corpora, scratch, is_trial
        self.seeds = (1,) if is_trial else (1, 2, 3)
        self.numbers = itertools.count()

    def sized(self, size: int, in_trial: int) -> int:
        return in_trial if self.is_trial else size

    def topics(self, count: int) -> int:
        return self.sized(count, 10)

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
        if name == "citeulike_t":
            cells = ([cell.split(":") for cell in line.split()[1:]] for line in self.lines(f"{name}.ldac"))
            return [" ".join(f"w{word}" for word, count in article for _ in range(int(count))) for article in cells]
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

    def run(self, *command: object, cores: int = 1) -> Finished:
        usage = self.fresh()
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        words = ["taskset", "-c", allowed, "/usr/bin/time", "-o", usage, "-f", "%M %U %S", *command]
        start = time.perf_counter()
        done = subprocess.run(list(map(str, words)), capture_output=True, text=True, cwd=ROOT, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr[-3000:]}")
        seconds = time.perf_counter() - start
        kilobytes, user, system = map(float, usage.read_text().split())
        return Finished(done.stdout, seconds, kilobytes * 1024 / 1e6, user + system)

    def built(self, target: str) -> Path:
        """A program that only the benchmarks need, from adlda's own build folder."""
        self.run("cmake", "--build", ADLDA.parent, "--target", target)
        return ADLDA.with_name(target)

    def adlda(self, *words: object, ranks: int = 1, cores: int = 1, **named: object) -> Finished:
        launcher = [*MPIRUN, "-np", str(ranks)] if ranks > 1 else []
        return self.run(*launcher, ADLDA, *words, *flags(**named), cores=cores)

    def train(self, corpus: Path, **named: Any) -> Path:
        out = self.fresh()
        self.adlda("train", corpus, out=out, **named)
        return out

    def main_topics(self, model: Path, corpus: Path) -> list[int]:
        """Each document's largest topic, or -1."""
        return [row["topics"][0][0] if row["topics"] else -1 for row in self.adlda("infer", model, corpus).json_lines()]

    def top_words(self, model: Path) -> Sequence[set[str]]:
        return [{entry["word"] for entry in topic["words"]} for topic in self.adlda("topics", model, json=True).json()]

    def tiny_topics(self, model: Path) -> int:
        """How many have under a twentieth of the mean size."""
        topics = self.adlda("topics", model, json=True).json()
        return sum(topic["share"] < 1 / len(topics) / 20 for topic in topics)

    def scores(self, *words: object) -> Json:
        """`adlda eval` on the held-out Weibo posts."""
        return self.evaluate(*words, self.corpus("weibo.test"))

    def evaluate(self, *words: object) -> Json:
        """Models are compared under Gibbs inference, which favours no approximation."""
        return dict(self.adlda("eval", *words, method="gibbs", json=True).json())

    def peer(self, name: str, **settings: object) -> Json:
        """Runs benchmarks/peers/run_NAME.py on one core. Its files go to the result's `out`."""
        out = self.fresh()
        out.mkdir()
        argument = json.dumps(settings | {"out": out}, default=str)
        done = self.run(sys.executable, "-m", f"benchmarks.peers.run_{name}", argument)
        return {**json.loads(done.output.splitlines()[-1]), "out": out, "peak_mb": done.peak_mb}

    def mallet(self, **settings: object) -> Json:
        out = self.fresh()
        out.mkdir()
        properties = [f"-D{name}={value}" for name, value in ({"optimize": 0, "out": out} | settings).items()]
        done = self.run(*MALLET, *properties, ROOT / "benchmarks/peers/MalletRun.java")
        return {**done.json(), "out": out, "peak_mb": done.peak_mb}
