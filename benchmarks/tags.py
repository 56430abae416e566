"""Categories from a few labels or seeds: against a linear SVM and fastText, and their confidence."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from benchmarks.harness import Bench, Json, Rows, means

NAMED = {"thucnews": 4, "stackoverflow": 7, "weibo_topics": 10}  # Where most posts are in no category.
SURE = 0.9
NEGATIVES = 400


@dataclass
class Trial:
    """`truths` is "" for a text in no category. Only the texts in `shown` come with their label."""

    texts: list[str]
    truths: list[str]
    shown: list[int]

    def hidden(self, values: Sequence[Any]) -> Any:
        return np.delete(np.asarray(values), self.shown, axis=0)

    def is_chinese(self) -> bool:
        return not self.texts[0].isascii()


def draw(bench: Bench, name: str, each: int, seed: int, named: int = 0, skew: int = 1) -> Trial:
    """`each` labels a category, or two thirds of it. `skew` is the first category's size over the last one's."""
    rng, texts, truths = random.Random(seed), bench.documents(name), bench.lines(f"{name}.labels.txt")
    names = sorted(set(truths))
    names = rng.sample(names, named or len(names))
    kept = {category: skew ** (-at / (len(names) - 1)) for at, category in enumerate(names)}
    rows = [at for at, truth in enumerate(truths) if rng.random() < kept.get(truth, 1)]
    texts, truths = [texts[at] for at in rows], [truths[at] if truths[at] in names else "" for at in rows]
    if name == "weibo_spam":
        return Trial(texts, truths, rng.sample(range(len(texts)), each))
    members = [[at for at, truth in enumerate(truths) if truth == category] for category in names]
    return Trial(texts, truths, [at for rows in members for at in rng.sample(rows, min(each, 2 * len(rows) // 3))])


def by_adlda(bench: Bench, trial: Trial, **named: Any) -> tuple[Any, Any]:
    """The hidden texts' tags and confidences."""
    labels = {at: trial.truths[at] for at in trial.shown}
    rows = (json.dumps({"text": text, "tag": labels.get(at, "")}) for at, text in enumerate(trial.texts))
    model = bench.train(bench.write(rows, ".jsonl"), **named, **({"label_column": "tag"} if labels else {}))
    tags = bench.adlda("infer", model, bench.write(trial.texts)).json_lines()
    return trial.hidden([tag["category"] or "" for tag in tags]), trial.hidden([tag["confidence"] for tag in tags])


def by_svm(trial: Trial, negatives: int = 0) -> tuple[Any, Any]:
    """The best category of each hidden text, and its score. `negatives` random texts stand for none."""
    kind = {"analyzer": "char", "ngram_range": (1, 2)} if trial.is_chinese() else {"token_pattern": r"\S+"}
    vectors = TfidfVectorizer(sublinear_tf=True, **kind).fit_transform(trial.texts)
    others = random.Random(0).sample(range(len(trial.texts)), negatives)
    svm = LinearSVC().fit(vectors[trial.shown + others], [trial.truths[at] for at in trial.shown] + [""] * negatives)
    if not negatives:
        return trial.hidden(svm.predict(vectors)), None
    scores = trial.hidden(svm.decision_function(vectors))[:, 1:]
    return svm.classes_[1:][scores.argmax(axis=1)], scores.max(axis=1)


def by_fasttext(bench: Bench, trial: Trial) -> Any:
    texts = [" ".join(text) if trial.is_chinese() else text for text in trial.texts]
    shown = random.Random(0).sample(trial.shown, len(trial.shown))
    model, examples = bench.fresh(), bench.write(f"__label__{trial.truths[at]} {texts[at]}" for at in shown)
    epochs = max(25, bench.sized(50_000, 1) // len(shown))  # Its default of 5 learns nothing from so few.
    tuning = ["-epoch", epochs, "-lr", 0.5, "-wordNgrams", 1 + trial.is_chinese(), "-bucket", 200_000, "-thread", 1]
    bench.run("fasttext", "supervised", "-input", examples, "-output", model, *tuning)
    found = bench.run("fasttext", "predict", f"{model}.bin", bench.write(texts)).output.splitlines()
    return trial.hidden([line.removeprefix("__label__") for line in found])


def f1(truths: Any, found: Any) -> float:
    return float(f1_score(truths, found, labels=sorted(set(truths) - {""}), average="micro"))


def sure_figures(truths: Any, found: Any, confidence: Any) -> Json:
    """Of the tags, the share that is sure, and the share of those that is right."""
    sure = (confidence >= SURE) & (found != "")
    right = 100 * (found == truths)[sure].mean() if sure.any() else None
    return {"sure, %": 100 * sure.sum() / (found != "").sum(), "right, %": right}


def accuracies(bench: Bench, trial: Trial, seed: int) -> Json:
    truths = trial.hidden(trial.truths)
    own, confidence = by_adlda(bench, trial, exhaustive=True, seed=seed)
    found = {"fastText": by_fasttext(bench, trial), "SVM": by_svm(trial)[0], "adlda": own}
    macro = {"adlda's macro F1": f1_score(truths, own, labels=sorted(set(truths)), average="macro")}
    return (
        {tool: np.mean(tags == truths) for tool, tags in found.items()} | macro | sure_figures(truths, own, confidence)
    )


def tags(bench: Bench) -> Rows:
    even = [(name, each, 1) for name in NAMED for each in (5, 20, 200)]
    cases = [*even, ("weibo_spam", 1000, 1), ("thucnews", 10, 100), ("stackoverflow", 10, 100)]
    for name, each, skew in cases[:: bench.sized(1, 3)]:
        figures = means(accuracies(bench, draw(bench, name, each, seed, skew=skew), seed) for seed in bench.seeds)
        yield {"corpus": name + ", skewed" * (skew > 1), "labels": each} | figures


def f1_scores(bench: Bench, trial: Trial, seed: int) -> Json:
    truths = trial.hidden(trial.truths)
    own, confidence = by_adlda(bench, trial, seed=seed)
    theirs, scores = by_svm(trial, NEGATIVES)
    thresholds = np.quantile(scores, np.linspace(0.3, 0.98, 35))
    best = max(f1(truths, np.where(scores > threshold, theirs, "")) for threshold in thresholds)
    return {"SVM": best, "adlda": f1(truths, own)} | sure_figures(truths, own, confidence)


def rare_tags(bench: Bench) -> Rows:
    for name, named in NAMED.items():
        figures = means(f1_scores(bench, draw(bench, name, 20, seed, named), seed) for seed in bench.seeds)
        yield {"corpus": name, "classes": len(set(bench.lines(f"{name}.labels.txt"))), "named": named} | figures


def seed_words(bench: Bench) -> Rows:
    lines = (bench.corpora / "thucnews.seeds.txt").read_text().splitlines()
    for named in (len(lines), NAMED["thucnews"]):
        draws = []
        for seed in bench.seeds:
            trial = draw(bench, "thucnews", 0, seed, named)
            truths = trial.hidden(trial.truths)
            seeds = bench.write(line for line in lines if line.partition(":")[0] in truths)
            flag: Json = {"exhaustive": True} if named == len(lines) else {}
            found, _ = by_adlda(bench, trial, seeds=seeds, seed=seed, **flag)
            draws.append({"F1": f1(truths, found), "precision": (found == truths)[found != ""].mean()})
        yield {"classes": len(lines), "named": named} | means(draws)
