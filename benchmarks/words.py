"""Raw Chinese text: whether topics have whole words, and whether titles cluster by their labels."""

import json
import random
import re
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import Bench, Json, row, table

SINGLE_CHARACTER = re.compile("[\u4e00-\u9fff]")
VARIANTS: dict[str, Json] = {
    "the defaults": {},
    "`--learn-words off`": {"learn_words": "off"},
    "`--single-characters keep`": {"single_characters": "keep"},
    "both": {"learn_words": "off", "single_characters": "keep"},
}


def tokens(bench: Bench, corpus: Path, **named: Any) -> set[str]:
    return set(bench.adlda("tokenize", corpus, tokenizer="weibo", **named).output.split())


def title_nmi(bench: Bench, corpus: Path, labels: list[str], seed: int, named: Json) -> float:
    run = bench.train(corpus, tokenizer="words", topics=len(set(labels)), seed=seed, shards=2, **named)
    mixes = [json.loads(line)["topics"] for line in bench.adlda("infer", run, corpus).output.splitlines()]
    return float(normalized_mutual_info_score(labels, [mix[0][0] if mix else -1 for mix in mixes]))


def run(bench: Bench) -> None:
    dated = bench.write(bench.lines("weibo_dated.tsv"), ".tsv")
    if bench.wants("topics"):
        table("Single characters among the top ten words of 100 topics.", ["corpus", "flags", "share"])
        for name, corpus in [("weibo_raw", bench.write(bench.lines("weibo_raw.txt"))), ("weibo_dated", dated)]:
            for variant, named in VARIANTS.items():
                model = bench.train(corpus, tokenizer="weibo", distinct=True, topics=100, sweeps=100, **named)
                top = [
                    entry["word"]
                    for topic in bench.adlda("topics", model, words=10, json=True).json()
                    for entry in topic["words"]
                ]
                row(name, variant, f"{np.mean([bool(SINGLE_CHARACTER.fullmatch(word)) for word in top]):.1%}")
    if bench.wants("sample"):
        learned = sorted(tokens(bench, dated) - tokens(bench, dated, learn_words="off"))
        print(f"\n200 of the {len(learned):,} words learned from weibo_dated:", *random.Random(1).sample(learned, 200))
    if bench.wants("titles"):
        titles, labels = bench.write(bench.lines("thucnews.txt")), bench.lines("thucnews.labels.txt")
        table("THUCNews's raw titles under `words`, the mean of 5 seeds.", ["flags", "NMI"])
        for variant, named in VARIANTS.items():
            row(variant, f"{np.mean([title_nmi(bench, titles, labels, seed, named) for seed in range(1, 6)]):.3f}")
