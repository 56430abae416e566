"""Drivers of the peers. Each takes its settings as a JSON argument, and prints its figures as JSON."""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace


def settings() -> SimpleNamespace:
    return SimpleNamespace(**json.loads(sys.argv[1]))


def documents(path: str) -> list[list[str]]:
    with Path(path).open() as lines:
        return [line.split() for line in lines]


def write_model(run: SimpleNamespace, assignments: Iterable[tuple[str, int]]) -> None:
    """Writes the model that has these words' topics, laid out as MALLET's."""
    rows = (f"0 {word} {topic}:{count}\n" for (word, topic), count in Counter(assignments).items())
    Path(run.out, "counts.txt").write_text("".join(rows))
    Path(run.out, "priors.json").write_text(json.dumps({"alpha": [run.alpha] * run.topics, "beta": run.beta}))


def write_topics(folder: str, topics: Iterable[Iterable[str]]) -> None:
    (Path(folder) / "topic_words.txt").write_text("".join(" ".join(words) + "\n" for words in topics))
