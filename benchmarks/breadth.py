"""Every command, and every method of Python and C++, on raw posts and on ten times as many, on one core.

A row whose time per post grows with the input, or is far above that of rows with like work, has a fault.
"""

import functools
import os
import pickle
import random
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import adlda
from benchmarks.harness import Bench, Rows

TOPICS, SINGLE_CALLS = 300, 1000
#: A call's name, its seconds and its peak MB if that is known.
Timing = tuple[str, float, float | None]


@dataclass
class Work:
    posts: pd.DataFrame
    clicks: pd.DataFrame
    folder: Path


@functools.cache
def make_work(bench: Bench, size: int) -> Work:
    """Each post joins clauses of a labelled post and a dated one. Users have ten posts and ten clicks on average."""
    chance = random.Random(size)
    labelled = list(zip(bench.lines("weibo_topics.txt"), bench.lines("weibo_topics.labels.txt"), strict=True))
    dated = [line.split("\t") for line in bench.lines("weibo_dated.tsv")[1:]]

    def some_of(text: str) -> str:
        clauses = re.split("(?<=[，。！？；])", text)
        return "".join(chance.sample(clauses, min(len(clauses), 3)))

    rows = []
    for number in range(size):
        (first, label), (date, second) = chance.choice(labelled), chance.choice(dated)
        user = f"u{chance.randrange(size // 10)}"
        rows.append((f"p{number}", user, date, label if number % 20 == 0 else None, some_of(first) + some_of(second)))
    posts = pd.DataFrame(rows, columns=["id", "user", "date", "label", "text"])
    items = [f"p{int(size * chance.random() ** 3)}" for _ in range(size)]
    work = Work(posts, pd.DataFrame({"user": posts["user"], "item": items}), bench.fresh())
    work.folder.mkdir()
    posts.to_csv(work.folder / "posts.csv", index=False)
    posts["text"].str.replace(r"\s", " ", regex=True).pipe(bench.write).rename(work.folder / "posts.txt")
    posts[: size // 10].to_csv(work.folder / "queries.csv", index=False)
    work.clicks.to_csv(work.folder / "clicks.csv", index=False)
    bench.adlda("train", work.folder / "posts.csv", topics=TOPICS, label_column="label", out=work.folder / "tagged")
    return work


def time_commands(bench: Bench, work: Work) -> Iterator[Timing]:
    for line in [
        "inspect @posts.csv",
        "tokenize @posts.csv",
        "prepare @posts.csv --out @prepared",
        f"train @posts.csv --topics {TOPICS} --out @run",
        f"train @prepared --topics {TOPICS} --algorithm mixture --out @mixture",
        f"train @prepared --topics {TOPICS} --algorithm online-vb --sweeps 1 --out @online",
        f"train @posts.csv --topics {TOPICS} --label-column label --sweeps 1 --out @labelled",
        "train @queries.csv --from @run --out @updated",
        "compare @prepared --topics 30 --algorithms gibbs --out @compared",
        "topics @run",
        "eval @run @posts.csv",
        "eval @tagged @posts.csv --label-column label",
        "edit @run --merge 1,2 --hide 3 --out @edited",
        "diff @run @tagged",
        "infer @run @posts.csv --out @mixes.jsonl",
        "infer @run @posts.csv --out @mixes.csv",
        "infer @run @posts.csv --out @mixes.npy",
        "infer @run @posts.csv --group-by user --out @users.jsonl",
        "infer @tagged @posts.csv --out @tags.jsonl",
        "infer @mixture @posts.csv --out @clusters.jsonl",
        "infer @online @posts.csv --out @variational.jsonl",
        "trends @run @posts.csv --time-column date --out @trends.json",
        "report @run @posts.csv --time-column date --out @report.html",
        "index @run @posts.csv --out @posts.index",
        "index @run --from @posts.index --clicks @clicks.csv --out @clicks.index",
        "recommend @posts.index --for @queries.csv",
        "recommend @clicks.index",
        "recommend --for @users.jsonl --from @mixes.jsonl",
        "export @run --to counts --out @counts.tsv",
        "export @run @posts.csv --to pyldavis --out @pyldavis.json",
        "import @counts.tsv --from counts --out @imported",
    ]:
        done = bench.adlda(*(word.replace("@", f"{work.folder}/") for word in line.split()))
        yield "`" + re.sub(r"@| --out \S+$(?<!\.csv)(?<!\.npy)", "", line) + "`", done.seconds, done.peak_mb


def time_python(bench: Bench, work: Work) -> Iterator[Timing]:
    posts, path = work.posts, bench.fresh()
    texts, queries = posts["text"].tolist(), posts[: len(posts) // 10]
    tagged = adlda.load(work.folder / "tagged", n_jobs=1)
    model = adlda.LDA(TOPICS, n_jobs=1)
    live = adlda.Recommender(tagged)
    calls: dict[str, Callable[[], object]] = {
        "fit": lambda: model.fit(posts),
        "prepare": lambda: model.prepare(posts, bench.fresh()),
        "update, with a tenth": lambda: model.update(queries),
        "tokenize": lambda: model.tokenize(posts),
        "transform": lambda: model.transform(posts),
        f"transform, {SINGLE_CALLS} single posts": lambda: [model.transform([text]) for text in texts[:SINGLE_CALLS]],
        "predict": lambda: tagged.predict(posts),
        "predict_proba": lambda: tagged.predict_proba(posts),
        "topics": model.topics,
        "components_": lambda: model.components_,
        "evaluate": lambda: model.evaluate(posts),
        "typical": lambda: model.typical(posts),
        "trends": lambda: model.trends(posts, "date"),
        "report": lambda: model.report(posts, time_column="date"),
        "edit": lambda: model.edit(merge=[(1, 2)], hide=[3]),
        "diff": lambda: model.diff(tagged),
        "save and load": lambda: (model.save(path), adlda.load(path)),  # type: ignore[func-returns-value]
        "pickle": lambda: pickle.loads(pickle.dumps(model)),
        "recommend, for a tenth": lambda: model.recommend(queries, posts),
        "Recommender.add": lambda: live.add(posts),
        "Recommender.click": lambda: live.click(work.clicks),
        "Recommender.learn": live.learn,
        "Recommender.recommend, for all users": live.recommend,
        "Recommender.save": lambda: live.save(bench.fresh()),
        "Recommender.remove, a tenth": lambda: live.remove(queries["id"]),
        "Recommender.expire": lambda: live.expire("2020-03-01"),
    }
    cores = os.sched_getaffinity(0)
    for name, call in calls.items():
        os.sched_setaffinity(0, [min(cores)])
        start = time.perf_counter()
        call()
        os.sched_setaffinity(0, cores)
        yield name, time.perf_counter() - start, None


def time_cpp(bench: Bench, work: Work) -> Iterator[Timing]:
    for line in bench.run(bench.built("breadth_benchmark"), work.folder / "posts.txt", TOPICS).output.splitlines():
        name, seconds = line.split("\t")
        yield name, float(seconds), None


def at_two_sizes(bench: Bench, interface: Callable[[Bench, Work], Iterator[Timing]]) -> Rows:
    small, large = make_work(bench, bench.sized(10_000, 1000)), make_work(bench, bench.sized(100_000, 2000))
    for (call, few, _), (_, many, mb) in zip(list(interface(bench, small)), interface(bench, large), strict=True):
        yield {"call": call, "10,000 posts, s": few, "100,000 posts, s": many} | ({"MB": mb} if mb else {})


def every_command(bench: Bench) -> Rows:
    return at_two_sizes(bench, time_commands)


def python_calls(bench: Bench) -> Rows:
    return at_two_sizes(bench, time_python)


def cpp_calls(bench: Bench) -> Rows:
    return at_two_sizes(bench, time_cpp)
