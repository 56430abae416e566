"""Drives every path on which the binding's threads meet, for the thread sanitizer. It fails the process on a race."""

import concurrent.futures
import random
import tempfile
import warnings
from pathlib import Path

from adlda import LDA, Recommender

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

# The index is large enough to be renewed and to learn in the background.
with tempfile.TemporaryDirectory() as folder, concurrent.futures.ThreadPoolExecutor(5) as pool:
    warnings.simplefilter("ignore")
    Recommender(model).add(texts * 3).click([(row % 50, row) for row in range(100)]).save(f"{folder}/shared.index")
    first, second = (Recommender.open(f"{folder}/shared.index") for _ in range(2))
    newer = LDA(4, max_iter=5).fit(texts)
    steps = [
        lambda step: first.add(texts[step * 40 :][:40]).remove([200 + step]),
        lambda step: second.click([(row, step) for row in range(8)]),
        lambda step: first.recommend(users=[step]),
        lambda step: second.recommend([texts[step]]),
        lambda step: step != 3 or second.set_model(newer),
    ]
    list(pool.map(lambda change: [change(step) for step in range(40)], steps))
    assert len(first) == len(second) == 18_000 + 40 * 39

# Raw posts in files are cut, parsed, spooled and searched by all threads, and their results are kept meanwhile.
with tempfile.TemporaryDirectory() as folder:
    clauses = ["".join(chr(0x4E00 + generator.randrange(300)) for _ in range(6)) for _ in range(2000)]
    for part in range(3):
        rows = (f'2020-02-{1 + row % 9:02},"{"，".join(generator.sample(clauses, 4))}"\n' for row in range(1500))
        (Path(folder) / f"{part}.csv").write_text("date,text\n" + "".join(rows))
    for algorithm in ("gibbs", "mixture"):
        raw = LDA(5, max_iter=12, n_jobs=3, algorithm=algorithm, evaluate_every=5).fit(Path(folder))
    assert len(raw.transform(Path(folder))) == 4500
    raw.trends(Path(folder), time_column="date")

try:
    model.update(failing())
    raise AssertionError("the iterator's error was lost")
except KeyError:
    pass
