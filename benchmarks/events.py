"""Events among real posts: whether an update gives them new topics, and whether `trends` finds their days."""

import json
import random
import re
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.harness import Bench, row, table
from benchmarks.updates import leading_words

#: An event is the posts that have its word. No other post in the trial has it.
EVENTS = ["邮轮", "科比", "蝗虫", "熔断", "樱花"]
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


def dated(bench: Bench) -> None:
    days, _, tagged = map(
        list, zip(*(line.partition("\t") for line in bench.lines("weibo_dated.tsv")[1:]), strict=True)
    )
    events, texts = one_day_hashtags(days, tagged), [HASHTAG.sub(" ", text) for text in tagged]
    corpus = bench.write(["date\ttext", *map("\t".join, zip(days, texts, strict=True))], ".tsv")
    if bench.wants("bursts"):
        table(
            "The 100 largest one-day hashtags, left out of the text; K = 200.",
            ["seed", "among the 300 strongest bursts"],
        )
        for seed in (1, 2, 3):
            model = bench.train(corpus, tokenizer="weibo", quoting="none", topics=200, seed=seed, shards=2)
            bursts = bench.adlda("trends", model, corpus, time_column="date", quoting="none", json=True).json()[
                "bursts"
            ][:300]
            strongest, topics = (
                {(burst["period"], burst["topic"]) for burst in bursts},
                main_topics(bench, model, texts),
            )
            row(seed, sum((day, commonest([topics[index] for index in posts])) in strongest for day, posts in events))
    if bench.wants("replay"):
        replay(bench, days, texts, events)


def commonest(topics: list[int]) -> int:
    return next((topic for topic, _ in Counter(topics).most_common(2) if topic >= 0), -1)


def replay(bench: Bench, days: list[str], texts: list[str], events: list[tuple[str, list[int]]]) -> None:
    model, size, found, tried = None, 50, 0, 0
    for today in sorted(set(days)):
        text = bench.write(text for day, text in zip(days, texts, strict=True) if day == today)
        if model is None:
            model = bench.train(text, tokenizer="weibo", topics=size, shards=2)
            continue
        model = bench.train(text, **{"from": model}, new_topics=10, sweeps=100, shards=2)
        for posts in (posts for day, posts in events if day == today):
            found += commonest(main_topics(bench, model, [texts[index] for index in posts])) >= size
            tried += 1
        size = len(leading_words(bench, model))
    table(
        "Each day as an update, from K = 50, with --new-topics 10.",
        ["events after the first day", "with a new topic that day", "last K"],
    )
    row(tried, found, size)


def run(bench: Bench) -> None:
    if bench.wants("planted"):
        table(
            "Posts of one event among 5,000 others, in an update of a model of 30,000 at K = 50.",
            ["algorithm", "event", "posts", "topics added", "posts in one of them", "least top 10 kept"],
        )
        for algorithm in ("gibbs", "online-vb"):
            planted(bench, algorithm)
    dated(bench)
