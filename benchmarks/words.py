"""Raw Chinese text: whether it clusters by its labels as well with adlda's words as with jieba's."""

import json
import re
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.harness import ROOT, Bench, Rows

WORD = re.compile(r"(?!\d+$)\w{2,}")


def by_jieba(bench: Bench, corpus: Path) -> Path:
    """jieba's words of two or more characters, without adlda's function words."""
    cuts = json.loads((bench.peer("jieba", corpus=corpus)["out"] / "words.json").read_text())
    stop_list = set(re.findall(r"\w+", (ROOT / "src/text/languages/stop_words.cpp").read_text()))
    kept = ([word for word in map(str.lower, cut) if WORD.fullmatch(word) and word not in stop_list] for cut in cuts)
    return bench.write(map(" ".join, kept))


def mean_nmi(bench: Bench, corpus: Path, labels: list[str]) -> float:
    models = (bench.train(corpus, topics=len(set(labels)), seed=seed) for seed in bench.seeds)
    return float(np.mean([normalized_mutual_info_score(labels, bench.main_topics(model, corpus)) for model in models]))


def raw_chinese(bench: Bench) -> Rows:
    for name in ("thucnews", "weibo_topics"):
        texts, labels = bench.corpus(name), bench.lines(f"{name}.labels.txt")
        theirs, own = (mean_nmi(bench, corpus, labels) for corpus in (by_jieba(bench, texts), texts))
        yield {"corpus": name, "jieba's words": theirs, "adlda's words": own}
