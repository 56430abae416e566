"""As many raw posts as a benchmark needs, made from real ones."""

import random
import re
from collections.abc import Iterator

from benchmarks.harness import Bench


def recombined_posts(bench: Bench) -> Iterator[str]:
    """Each has two clauses from each of three real posts. They tokenize as slowly as those, and few are copies."""
    lines = bench.lines("weibo_dated.tsv")[1:] + bench.lines("weibo_raw.txt")
    texts = sorted({line.rpartition("\t")[2].replace('"', "").strip() for line in lines} - {""})
    posts = [re.findall("[^，。！？；]*[，。！？；]|.+", text) for text in texts]
    generator = random.Random(1)
    while True:
        yield "".join(each for post in generator.sample(posts, 3) for each in generator.sample(post, min(len(post), 2)))
