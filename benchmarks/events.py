"""Events among real posts: their new topics, bursts and headlines, the daily recipe, and topics paired across runs."""

import csv
import json
import os
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.harness import ADLDA, ROOT, Bench, Json, row, table
from benchmarks.updates import leading_words

#: An event is the posts that have its word. No other post in the trial has it.
EVENTS = ["邮轮", "科比", "蝗虫", "熔断", "樱花"]
SEEDS = (1, 2, 3)
HASHTAG = re.compile("#([^#]{2,40})#")


def main_topics(bench: Bench, model: Path, posts: list[str]) -> list[int]:
    rows = map(json.loads, bench.adlda("infer", model, bench.write(posts)).output.splitlines())
    return [found["topics"][0][0] if found["topics"] else -1 for found in rows]


def planted(bench: Bench, algorithm: str, first_posts: int = 30_000, topics: int = 50) -> None:
    posts = bench.lines("weibo.train.txt")
    others = [post for post in posts[:100_000] if not any(word in post for word in EVENTS)]
    old = bench.train(bench.write(others[-first_posts:]), topics=topics, algorithm=algorithm, shards=2)
    before = leading_words(bench, old)
    for day, word in enumerate([*EVENTS, "", "", ""]):
        event = [post for post in posts if word in post.split()][:100]
        text = others[day * 5000 : (day + 1) * 5000] + event
        random.Random(day).shuffle(text)
        new = bench.train(
            bench.write(text), **{"from": old}, new_topics=5, shards=2, sweeps=100 if algorithm == "gibbs" else 10
        )
        after = leading_words(bench, new)
        held = Counter(topic for topic in main_topics(bench, new, event) if topic >= topics)
        kept = min(len(first & then) for first, then in zip(before, after, strict=False))
        row(algorithm, word or "none", len(event), len(after) - topics, max(held.values(), default=0), kept)


def one_day_hashtags(days: list[str], texts: list[str]) -> list[tuple[str, list[int]]]:
    """The 100 largest with 80% of their posts on one day: that day, and its posts."""
    posts = defaultdict(list)
    for index, text in enumerate(texts):
        for hashtag in dict.fromkeys(HASHTAG.findall(text)):
            posts[hashtag].append(index)
    events = []
    for indices in sorted(posts.values(), key=len, reverse=True):
        day, count = Counter(days[index] for index in indices).most_common(1)[0]
        if count >= 0.8 * len(indices):
            events.append((day, [index for index in indices if days[index] == day]))
    return events[:100]


def dated_table(bench: Bench, days: list[str], texts: list[str], only: str = "") -> Path:
    rows = ({"date": day, "text": text} for day, text in zip(days, texts, strict=True) if day.startswith(only))
    return bench.write((json.dumps(each, ensure_ascii=False) for each in rows), ".jsonl")


def trends(bench: Bench, model: Path, corpus: Path) -> Json:
    return dict(bench.adlda("trends", model, corpus, time_column="date", json=True).json())


def bursts(bench: Bench, days: list[str], texts: list[str], events: list[tuple[str, list[int]]]) -> None:
    columns = ["seed", "among the 300 strongest bursts", "as the strongest part of one"]
    table("The 100 largest one-day hashtags, left out of the text; K = 200.", columns)
    corpus = dated_table(bench, days, texts)
    for seed in SEEDS:
        model = bench.train(corpus, topics=200, seed=seed, shards=2)
        strongest, topics = trends(bench, model, corpus)["bursts"][:300], main_topics(bench, model, texts)
        wanted = [(day, commonest([topics[index] for index in posts])) for day, posts in events]
        parts = [part for burst in strongest for part in (burst, *burst["also"])]
        cells = [{(part["period"], part["topic"]) for part in some} for some in (parts, strongest)]
        row(seed, *(sum(cell in found for cell in wanted) for found in cells))


def headlines(bench: Bench, days: list[str], texts: list[str]) -> None:
    columns = [
        "seed",
        "of the 100 strongest, in a tenth of the posts",
        "twice in a day",
        "day by day",
        "last day's cost",
    ]
    table("Headlines, with the hashtags; K = 200.", columns)
    corpus = dated_table(bench, days, texts)
    for seed in SEEDS:
        model = bench.train(corpus, topics=200, seed=seed, shards=2)
        whole = bench.adlda("trends", model, corpus, time_column="date", json=True)
        found, posts = whole.json(), defaultdict(list)
        for day, topic, text in zip(days, main_topics(bench, model, texts), texts, strict=True):
            posts[day, topic].append(text)
        good = sum(
            np.mean([burst["headline"] in text for text in posts[burst["period"], burst["topic"]]]) >= 0.1
            for burst in found["bursts"][:100]
        )
        twice = len(found["bursts"]) - len({(burst["period"], burst["headline"]) for burst in found["bursts"]})
        earlier: Json = {}
        for day in sorted(set(days)):
            out, today = bench.fresh(".json"), dated_table(bench, days, texts, day)
            last = bench.adlda("trends", model, today, time_column="date", out=out, **earlier)
            earlier = {"from": out}
        grown = json.loads(out.read_text())
        same = all(grown[key] == found[key] for key in ("periods", "shares", "bursts"))
        row(seed, good, twice, "the same" if same else "differs", f"{last.cpu_seconds / whole.cpu_seconds:.3f}")


def commonest(topics: list[int]) -> int:
    return next((topic for topic, _ in Counter(topics).most_common(2) if topic >= 0), -1)


def replay(bench: Bench, days: list[str], texts: list[str]) -> None:
    """The manual's own script. ADLDA_KEEP names a folder to leave its runs in."""
    folder = Path(os.environ.get("ADLDA_KEEP", bench.fresh()))
    (folder / "posts").mkdir(parents=True)
    for today in set(days):
        with (folder / f"posts/{today}.csv").open("w") as file:
            csv.writer(file).writerows(
                [("date", "text"), *(pair for pair in zip(days, texts, strict=True) if pair[0] == today)]
            )
    recipe = re.findall(r"```sh\n(#!/bin/sh.*?)```", (ROOT / "docs/updates.md").read_text(), re.DOTALL)[0]
    done = bench.run("env", "-C", folder, f"PATH={ADLDA.parent}:{os.environ['PATH']}", "sh", "-c", recipe)
    runs = sorted((folder / "runs").glob("*-*"))
    sizes = [len(leading_words(bench, run)) for run in runs]
    changed = sum(map(int, re.findall(r"(\d+) changed,", done.output)))
    table("The daily recipe.", ["days", "CPU seconds", "first K", "largest K", "last K", "topics that changed meaning"])
    row(len(runs), f"{done.cpu_seconds:.0f}", sizes[0], max(sizes), sizes[-1], changed)


def pairs(bench: Bench) -> None:
    table("Two models of THUCNews, from different halves and seeds.", ["K", "seed", "paired", "with one leading label"])
    titles, labels = bench.documents("thucnews"), bench.lines("thucnews.labels.txt")
    for sizes in ((20, 20), (50, 50), (30, 50), (100, 100)):
        for seed in SEEDS:
            order = random.Random(seed).sample(titles, len(titles))
            models = [
                bench.train(bench.write(order[half::2]), topics=sizes[half], seed=2 * seed + half) for half in (0, 1)
            ]
            old, new = (
                {
                    topic: label
                    for (topic, label), _ in reversed(
                        Counter(zip(main_topics(bench, model, titles), labels, strict=True)).most_common()
                    )
                }
                for model in models
            )
            found = [
                each
                for each in bench.adlda("diff", *models, json=True).json()
                if None not in (each["topic"], each["old_topic"])
            ]
            alike = np.mean([old.get(each["old_topic"]) == new.get(each["topic"]) for each in found])
            row(" and ".join(map(str, sizes)), seed, f"{len(found) / min(sizes):.2f}", f"{alike:.2f}")


def run(bench: Bench) -> None:
    if bench.wants("planted"):
        table(
            "Posts of one event among 5,000 others, in an update of a model of 30,000 at K = 50.",
            ["algorithm", "event", "posts", "topics added", "posts in one of them", "least top 10 kept"],
        )
        for algorithm in ("gibbs", "online-vb"):
            planted(bench, algorithm)
    rows = sorted((line.partition("\t") for line in bench.lines("weibo_dated.tsv")[1:]), key=lambda cells: cells[0])
    days, texts = [cells[0] for cells in rows], [cells[2] for cells in rows]
    if bench.wants("bursts"):
        bursts(bench, days, [HASHTAG.sub(" ", text) for text in texts], one_day_hashtags(days, texts))
    for name, part in [("headlines", headlines), ("replay", replay)]:
        if bench.wants(name):
            part(bench, days, texts)
    if bench.wants("pairs"):
        pairs(bench)
