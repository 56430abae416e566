"""Raw Chinese text: whether topics have whole words, and whether titles cluster by their labels."""

import json
import re
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import ROOT, Bench, Json, row, table

SINGLE_CHARACTER = re.compile("[\u4e00-\u9fff]")
WORD = re.compile(r"(?!\d+$)\w{2,}")
VARIANTS: dict[str, Json] = {
    "the defaults": {},
    "`--single-characters keep`": {"single_characters": "keep"},
}


def by_jieba(bench: Bench, corpus: Path) -> Path:
    """jieba's words of two or more characters, without adlda's function words."""
    cuts = json.loads((bench.peer("jieba", corpus=corpus)["out"] / "words.json").read_text())
    stop_list = set(re.findall(r"\w+", (ROOT / "src/text/languages/stop_words.cpp").read_text()))
    kept = ([word for word in map(str.lower, cut) if WORD.fullmatch(word) and word not in stop_list] for cut in cuts)
    return bench.write(map(" ".join, kept))


def title_nmi(bench: Bench, corpus: Path, labels: list[str], seed: int) -> float:
    run = bench.train(corpus, topics=len(set(labels)), seed=seed, threads=1)
    mixes = [json.loads(line)["topics"] for line in bench.adlda("infer", run, corpus).output.splitlines()]
    return float(normalized_mutual_info_score(labels, [mix[0][0] if mix else -1 for mix in mixes]))


def run(bench: Bench) -> None:
    dated = bench.write(bench.lines("weibo_dated.tsv"), ".tsv")
    if bench.wants("topics"):
        table("Single characters among the top ten words.", ["corpus", "flags", "share"])
        for name, corpus in [("weibo_raw", bench.write(bench.lines("weibo_raw.txt"))), ("weibo_dated", dated)]:
            for variant, named in VARIANTS.items():
                model = bench.train(corpus, **named)
                top = [
                    entry["word"]
                    for topic in bench.adlda("topics", model, words=10, json=True).json()
                    for entry in topic["words"]
                ]
                row(name, variant, f"{np.mean([bool(SINGLE_CHARACTER.fullmatch(word)) for word in top]):.1%}")
    if bench.wants("titles"):
        table("Raw text with no flag but K, the mean of 5 seeds.", ["corpus", "tokens", "NMI"])
        for name in ("thucnews", "weibo_topics"):
            texts, labels = bench.write(bench.lines(f"{name}.txt")), bench.lines(f"{name}.labels.txt")
            for tokens, corpus in [("adlda's", texts), ("jieba's", by_jieba(bench, texts))]:
                row(name, tokens, f"{np.mean([title_nmi(bench, corpus, labels, seed) for seed in range(1, 6)]):.3f}")
