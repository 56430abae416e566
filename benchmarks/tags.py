"""Categories from a few labels or seeds: against a linear SVM and fastText, their confidence, and their speed."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from benchmarks.harness import Bench, row, table

DRAWS = (1, 2, 3)
NAMED = {"thucnews": 4, "stackoverflow": 7, "weibo_topics": 10}  # Where most posts are in no category.
SURE = 0.9
NEGATIVES = 400
NONE = "none"
SLICE = 1000
CHECKED = 1000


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


def sheet(bench: Bench, trial: Trial, shown: Iterable[int], rows: Iterable[int] | None = None) -> Path:
    """The `rows` of the trial, by default all, with the labels of those that are `shown`."""
    labels = {at: trial.truths[at] or NONE for at in shown}
    rows = range(len(trial.texts)) if rows is None else rows
    return bench.write((json.dumps({"text": trial.texts[at], "tag": labels.get(at, "")}) for at in rows), ".jsonl")


def tags_of(bench: Bench, trial: Trial, model: Path) -> tuple[Any, Any]:
    """The hidden texts' tags and confidences."""
    tags = [json.loads(line) for line in bench.adlda("infer", model, sheet(bench, trial, ())).output.splitlines()]
    return trial.hidden([tag["category"] or "" for tag in tags]), trial.hidden([tag["confidence"] for tag in tags])


def by_adlda(bench: Bench, trial: Trial, rows: Iterable[int] | None = None, **named: Any) -> tuple[Any, Any]:
    named |= {"label_column": "tag"} if trial.shown else {}
    return tags_of(bench, trial, bench.train(sheet(bench, trial, trial.shown, rows), **named))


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
    epochs = max(25, 50_000 // len(shown))  # Its default of 5 learns nothing from so few.
    tuning = ["-epoch", epochs, "-lr", 0.5, "-wordNgrams", 1 + trial.is_chinese(), "-bucket", 200_000, "-thread", 1]
    bench.run("fasttext", "supervised", "-input", examples, "-output", model, *tuning)
    found = bench.run("fasttext", "predict", f"{model}.bin", bench.write(texts)).output.splitlines()
    return trial.hidden([line.removeprefix("__label__") for line in found])


def f1(truths: Any, found: Any) -> float:
    return float(f1_score(truths, found, labels=sorted(set(truths) - {""}), average="micro"))


def sure_figures(truths: Any, found: Any, confidence: Any) -> list[float]:
    """Of the tags, the share that is sure, and the share of those that is right."""
    sure = (confidence >= SURE) & (found != "")
    return [sure.sum() / (found != "").sum(), (found == truths)[sure].mean() if sure.any() else np.nan]


def means(draws: Sequence[Sequence[float]]) -> list[str]:
    known = [[figure for figure in column if not np.isnan(figure)] for column in zip(*draws, strict=True)]
    return [f"{np.mean(column):.3f}" if column else "" for column in known]


def exhaustive(bench: Bench, cases: Sequence[tuple[str, int]], skew: int = 1) -> None:
    columns = ["corpus", "labels", "adlda", "SVM", "fastText", "macro F1, adlda", "SVM", "sure", "right"]
    table(f"Accuracy with --exhaustive, with categories up to {skew} times as large as others.", columns)
    for name, each in cases:
        draws = []
        for seed in DRAWS:
            trial = draw(bench, name, each, seed, skew=skew)
            truths = trial.hidden(trial.truths)
            ours, confidence = by_adlda(bench, trial, exhaustive=True, seed=seed)
            found = [ours, by_svm(trial)[0], by_fasttext(bench, trial)]
            macro = [f1_score(truths, tags, labels=sorted(set(truths)), average="macro") for tags in found[:2]]
            draws.append([np.mean(tags == truths) for tags in found] + macro + sure_figures(truths, ours, confidence))
        row(name, each, *means(draws))


def mostly_none(bench: Bench) -> None:
    table("F1 when most texts are in no category.", ["corpus", "adlda", "SVM at its best threshold", "sure", "right"])
    for name, named in NAMED.items():
        draws = []
        for seed in DRAWS:
            trial = draw(bench, name, 20, seed, named)
            truths = trial.hidden(trial.truths)
            ours, confidence = by_adlda(bench, trial, seed=seed)
            theirs, scores = by_svm(trial, NEGATIVES)
            thresholds = np.quantile(scores, np.linspace(0.3, 0.98, 35))
            best = max(f1(truths, np.where(scores > threshold, theirs, "")) for threshold in thresholds)
            draws.append([f1(truths, ours), best, *sure_figures(truths, ours, confidence)])
        row(name, *means(draws))


def unsaid(bench: Bench) -> None:
    columns = ["corpus", "adlda", f"from only {SLICE:,} unlabelled texts", "SVM"]
    table("Accuracy from 20 labels each where every text has a category, without --exhaustive.", columns)
    for name in NAMED:
        draws = []
        for seed in DRAWS:
            trial = draw(bench, name, 20, seed)
            few = sorted({*trial.shown, *random.Random(seed).sample(range(len(trial.texts)), SLICE)})
            found = [by_adlda(bench, trial, rows, seed=seed)[0] for rows in (None, few)] + [by_svm(trial)[0]]
            draws.append([np.mean(tags == trial.hidden(trial.truths)) for tags in found])
        row(name, *means(draws))


def growing(bench: Bench) -> None:
    columns = [
        "corpus",
        "10 labels",
        "20, afresh",
        "label",
        "update, sheet again",
        "update, new rows",
        "label, rows alone",
    ]
    table("F1 by each way from 10 labels a category to 20, with some classes named.", columns)
    for name, named in (NAMED | {"weibo_topics": 13}).items():
        draws = []
        for seed in DRAWS:
            trial = draw(bench, name, 20, seed, named)
            old, new, whole = trial.shown[::2], trial.shown[1::2], sheet(bench, trial, trial.shown)
            first = bench.train(sheet(bench, trial, old), label_column="tag", seed=seed)
            models = [first, bench.train(whole, label_column="tag", seed=seed), bench.fresh(".adlda")]
            bench.adlda("label", first, whole, label_column="tag", out=models[-1])
            for corpus in (whole, sheet(bench, trial, new, new)):
                bench.adlda("train", corpus, "--from", first, label_column="tag", out=(out := bench.fresh()))
                models.append(out)
            models.append(bench.fresh(".adlda"))
            bench.adlda(
                "label", first, sheet(bench, trial, trial.shown, trial.shown), label_column="tag", out=models[-1]
            )
            draws.append([f1(trial.hidden(trial.truths), tags_of(bench, trial, model)[0]) for model in models])
        row(name, *means(draws))


def checked(bench: Bench) -> None:
    columns = ["corpus", "F1", "precision that is printed", "precision on the other texts"]
    table(f"With a random sample of {CHECKED:,} texts checked too, and --none-label.", columns)
    for name, named in NAMED.items():
        draws = []
        for seed in DRAWS:
            trial = draw(bench, name, 20, seed, named)
            trial.shown = sorted({*trial.shown, *random.Random(seed).sample(range(len(trial.texts)), CHECKED)})
            corpus, model = sheet(bench, trial, trial.shown), bench.fresh()
            said = bench.adlda("train", corpus, label_column="tag", none_label=NONE, seed=seed, out=model).output
            printed = re.findall(r"^ +\d+ +([\d.]+) +[\d.]+ +[\d.]+% +(.+?):", said, re.MULTILINE)
            truths, found = trial.hidden(trial.truths), tags_of(bench, trial, model)[0]
            pairs = [(float(figure), np.mean(truths[found == category] == category)) for figure, category in printed]
            draws.append([f1(truths, found), *np.mean(pairs, axis=0)])
        row(name, *means(draws))


def with_seeds(bench: Bench) -> None:
    table("THUCNews from three seed words a category.", ["categories", "accuracy or F1", "precision", "confidence"])
    lines = (bench.corpora / "thucnews.seeds.txt").read_text().splitlines()
    for named in (len(lines), NAMED["thucnews"]):
        draws = []
        for seed in DRAWS:
            trial = draw(bench, "thucnews", 0, seed, named)
            truths = trial.hidden(trial.truths)
            seeds = bench.write(line for line in lines if line.partition(":")[0] in truths)
            flag: dict[str, Any] = {"exhaustive": True} if named == len(lines) else {}
            found, confidence = by_adlda(bench, trial, seeds=seeds, seed=seed, **flag)
            draws.append([f1(truths, found), (found == truths)[found != ""].mean(), confidence[found != ""].mean()])
        row(named, *means(draws))


def speed(bench: Bench) -> None:
    """The categories are 50 frequent words, each with 20 of its posts as examples."""
    posts = bench.documents("weibo.train")
    names = {word for word, _ in Counter(" ".join(posts[:50_000]).split()).most_common(250)[200:]}
    used: Counter[str] = Counter()
    rows = ["text\ttag"]
    for post in posts:
        tag = next((word for word in post.split() if word in names and used[word] < 20), "")
        used[tag] += 1
        rows.append(f"{post}\t{tag}")
    model, corpus = bench.fresh(), bench.write(rows, ".tsv")
    trained = bench.adlda("train", corpus, out=model, label_column="tag", cores=2)
    labelled = bench.adlda("label", model, corpus, out=bench.fresh(".adlda"), label_column="tag", cores=2)
    tagged = bench.adlda("infer", model, corpus, out=bench.fresh(".jsonl"), cores=2)
    columns = ["training, s", "MB", "labelling alone, s", "posts a second"]
    table(f"{len(posts):,} posts and {len(names)} categories on two cores.", columns)
    row(
        f"{trained.seconds:.0f}",
        f"{trained.peak_mb:.0f}",
        f"{labelled.seconds:.1f}",
        f"{len(posts) / tagged.seconds:,.0f}",
    )


def run(bench: Bench) -> None:
    if bench.wants("few"):
        exhaustive(bench, [(name, each) for name in NAMED for each in (5, 20)])
    if bench.wants("many"):
        exhaustive(bench, [*((name, 200) for name in NAMED), ("weibo_spam", 1000)])
    if bench.wants("unequal"):
        exhaustive(bench, [("thucnews", 10), ("stackoverflow", 10)], skew=100)
    parts = {"none": mostly_none, "unsaid": unsaid, "growing": growing, "checked": checked, "seeds": with_seeds}
    for name, part in (parts | {"speed": speed}).items():
        if bench.wants(name):
            part(bench)
