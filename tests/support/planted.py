"""Synthetic posts with known topics. Word j of theme i is "t{i}w{j}"."""

import random
from collections import Counter


def posts(count, themes=range(6), words=30, length=(4, 30), seed=1):
    generator, themes = random.Random(seed), list(themes)
    weights = [1 / (rank + 2) for rank in range(words)]
    lines = []
    for _ in range(count):
        mix = generator.choices(themes, k=2)
        ranks = generator.choices(range(words), weights, k=generator.randint(*length))
        lines.append(" ".join(f"t{mix[generator.random() < 0.25]}w{rank}" for rank in ranks))
    return lines


def counted_posts(count, themes):
    """In PLDA's format, with 60 tokens each. The commonest theme has `themes` times the posts of the rarest."""
    generator, lines = random.Random(1), []
    for theme in generator.choices(range(themes), [1 / (rank + 1) for rank in range(themes)], k=count):
        lines.append(" ".join(f"t{theme}w{word} 10" for word in generator.sample(range(30), 6)))
    return lines


def dated_posts():
    """Five days of February 2020. On the last, theme 2 bursts."""
    rows = [(f"2020-02-{day}", post) for day in range(10, 15) for post in posts(200, seed=day)]
    return rows + [("2020-02-14", post) for post in posts(100, [2])]


def theme_of(words):
    """The theme that nearly all of the words belong to, or None."""
    theme, count = Counter(word.split("w")[0] for word in words).most_common(1)[0]
    return int(theme[1:]) if count >= 0.9 * len(words) else None
