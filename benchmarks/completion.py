"""Perplexity by document completion, as `eval` defines it, for mixes and models that `eval` cannot take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Bench


def perplexity(probabilities: np.ndarray) -> float:
    return float(np.exp(-np.log(probabilities).mean()))


class Completion:
    def __init__(self, bench: Bench, training: Path, held_out: Iterable[str], limit: int | None = None) -> None:
        known = set(training.read_text().split())
        documents = (sorted((word for word in line.split() if word in known), key=str.encode) for line in held_out)
        self.bench, self.documents = bench, [words for words in documents if len(words) > 1][:limit]
        self.fitted = bench.write(" ".join(words[::2]) for words in self.documents)

    def infer(self, model: Path, **named: Any) -> np.ndarray:
        mixes = self.bench.fresh(".npy")
        self.bench.adlda("infer", model, self.fitted, out=mixes, **named)
        return np.array(np.load(mixes))

    def probabilities(self, model: Path, mixes: np.ndarray) -> np.ndarray:
        """Those of the scored tokens, given the mixes of the fitted halves."""
        path = self.bench.fresh(".npy")
        self.bench.adlda("export", model, to="npy", out=path)
        rows = dict(zip(path.with_suffix(".words.txt").read_text().split(), np.load(path).T.copy(), strict=True))
        return np.concatenate(
            [[rows[word] for word in words[1::2]] @ mix for words, mix in zip(self.documents, mixes, strict=True)]
        )
