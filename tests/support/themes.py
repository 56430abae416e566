"""Posts whose themes are known, and what a model makes of them."""

import random
from collections import Counter

import numpy as np
from programs import adlda, json_lines, write

NAMES = {0: "cars", 1: "母婴", 2: "two words"}


def themed(sizes, seed, noise=0.2):
    """Shuffled pairs of a theme and a post. That share of the words is of any theme."""
    generator, rows = random.Random(seed), []
    for theme, size in sizes.items():
        for _ in range(size):
            themes = [theme if generator.random() > noise else generator.choice(list(sizes)) for _ in range(8)]
            rows.append((theme, " ".join(f"t{own}w{int(60 * generator.random() ** 2)}" for own in themes)))
    generator.shuffle(rows)
    return rows


def table(path, rows, each=10**9, names=NAMES):
    """The first `each` posts of each named theme have their label."""
    seen, lines = Counter(), ["text\ttag"]
    for theme, post in rows:
        seen[theme] += 1
        lines.append(f"{post}\t{names.get(theme, '') if seen[theme] <= each else ''}")
    return write(path, lines)


def tags(model, posts):
    return json_lines(adlda("infer", model, "-", stdin="".join(f"{post}\n" for post in posts)).stdout)


def accuracy(model, rows, names=NAMES):
    found = tags(model, [post for _, post in rows])
    return np.mean([tag["category"] == names.get(theme) for tag, (theme, _) in zip(found, rows, strict=True)])


EIGHT = dict.fromkeys(range(8), 150)
UNSEEN = themed(dict.fromkeys(range(8), 50), seed=2)
