"""Whether `trends` finds real events. An event is a hashtag of one day, which is taken out of the text."""

import json
import re
from collections import Counter, defaultdict

from benchmarks.harness import Bench, Rows

HASHTAG = re.compile("#([^#]{2,40})#")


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


def commonest(topics: list[int]) -> int:
    return next((topic for topic, _ in Counter(topics).most_common(2) if topic >= 0), -1)


def bursts(bench: Bench) -> Rows:
    rows = sorted((line.partition("\t") for line in bench.lines("weibo_dated.tsv")[1:]), key=lambda cells: cells[0])
    events = one_day_hashtags([day for day, _, _ in rows], [text for _, _, text in rows])
    corpus = bench.write((json.dumps({"date": day, "text": HASHTAG.sub(" ", text)}) for day, _, text in rows), ".jsonl")
    for seed in bench.seeds:
        model = bench.train(corpus, topics=bench.topics(200), seed=seed)
        strongest = bench.adlda("trends", model, corpus, time_column="date", json=True).json()["bursts"][:300]
        found = {(part["period"], part["topic"]) for burst in strongest for part in (burst, *burst["also"])}
        topics = bench.main_topics(model, corpus)
        covered = sum((day, commonest([topics[index] for index in posts])) in found for day, posts in events)
        yield {"seed": seed, "events": len(events), "among the bursts": covered}
