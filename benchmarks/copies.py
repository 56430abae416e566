"""What --distinct finds among real posts, beside their exact Jaccard similarity."""

import random

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.harness import Bench, Rows

POSTS = 20_000


def edited(post: str, words: list[str], generator: random.Random) -> str:
    """A tenth of its tokens, rounded without bias, are replaced."""
    tokens = post.split()
    for place in generator.sample(range(len(tokens)), int(len(tokens) / 10 + generator.random())):
        tokens[place] = generator.choice(words)
    return " ".join(tokens)


def left_out(bench: Bench, posts: list[str]) -> list[bool]:
    return [not line for line in bench.adlda("tokenize", bench.write(posts), distinct=True).output.splitlines()]


def unrelated(posts: list[str]) -> list[str]:
    """Those that have under half of their union of words in common with each earlier one."""
    sets = CountVectorizer(analyzer=str.split, binary=True, dtype=np.float32).fit_transform(posts)
    sizes, kept = np.asarray(sets.sum(axis=1)).ravel(), []
    for first in range(0, len(posts), 1000):
        shared = (sets[first : first + 1000] @ sets.T).toarray()
        similarity = np.tril(shared / (sizes[first : first + 1000, None] + sizes - shared), first - 1)
        kept += [posts[first + index] for index in np.flatnonzero(similarity.max(axis=1) < 0.5)]
    return kept


def duplicates(bench: Bench) -> Rows:
    posts = bench.lines("weibo.train.txt")[:POSTS]
    generator, words, originals = random.Random(1), " ".join(posts).split(), unrelated(posts)
    found = left_out(bench, originals + [edited(post, words, generator) for post in originals])
    yield {
        "unrelated posts": len(originals),
        "taken for copies, %": 100 * np.mean(found[: len(originals)]),
        "edited copies found, %": 100 * np.mean(found[len(originals) :]),
    }
