"""Drives every path on which the binding's threads meet, for the thread sanitizer. It fails the process on a race."""

import concurrent.futures
import random
import warnings

from adlda import LDA

generator = random.Random(1)
texts = [" ".join(f"t{row % 5}w{generator.randrange(30)}" for _ in range(8)) for row in range(6000)]


def failing():
    yield from texts[:3000]
    raise KeyError


with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    model = LDA(5, max_iter=20, n_jobs=2, verbose=1, evaluate_every=5).fit(iter(texts + texts))
assert caught  # Of the copies, which the work's thread hands to this one.

calls = [model.transform, model.evaluate, model.update, lambda some: model.recommend(some[:50], some)]
with concurrent.futures.ThreadPoolExecutor(4) as pool:
    assert len(list(pool.map(lambda call: call(texts[:2500]), calls))) == 4
    assert len(list(pool.map(model.transform, ([text] for text in texts[:200])))) == 200

try:
    model.update(failing())
    raise AssertionError("the iterator's error was lost")
except KeyError:
    pass
