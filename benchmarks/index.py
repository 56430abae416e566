"""An index of 500,000 raw posts. ONLY takes large, live, service and memory."""

import http.client
import itertools
import json
import random
import re
import shutil
import socket
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import adlda
from benchmarks.harness import Bench, row, table

DAY, START, POSTS, USERS = 86_400, 1_600_000_000, 500_000, 100_000
NOW = START + 29 * DAY


def raw_posts(bench: Bench) -> Iterator[str]:
    """Each joins clauses of three real posts, so it costs as much to tokenize as they do, and few are copies."""
    generator = random.Random(1)
    real = [re.split("(?<=[，。！？；])", line.partition("\t")[2]) for line in bench.lines("weibo_dated.tsv")[1:]]
    while True:
        yield (
            "".join(clause for post in generator.sample(real, 3) for clause in post if generator.random() < 1 / 3)
            + "。"
        )


def synthetic_log(users: int, items: int) -> pd.DataFrame:
    """Ten clicks a user over a month. Items are popular by a power law, and most in the days after they appear."""
    generator, size = np.random.default_rng(1), 10 * users
    item = (items * generator.random(size) ** 3).astype(int)
    seconds = item * 7919 % (28 * DAY) + generator.exponential(DAY / 2, size).astype(int)
    return pd.DataFrame({"user": generator.integers(users, size=size), "item": item + 1, "time": START + seconds})


def paced(step: Callable[[int], object], rate: float, is_over: Callable[[], bool], first: int = 0) -> list[float]:
    """Calls `step` up to `rate` times a second, and returns the milliseconds that each call took."""
    start, times = time.perf_counter(), list[float]()
    while not is_over():
        time.sleep(max(0.0, start + len(times) / rate - time.perf_counter()))
        before = time.perf_counter()
        step(first + len(times))
        times.append(1000 * (time.perf_counter() - before))
    return times


def after(seconds: float) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def timed(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start


def spread(times: list[float]) -> list[str]:
    return [f"{np.percentile(times, share):.1f}" for share in (50, 99, 100)]


def live(index: Path, newer: Path, texts: list[str]) -> None:
    start = time.perf_counter()
    shared = adlda.Recommender.open(index)
    shared.recommend(users=[0])
    print(f"\nOpening and a first list take {time.perf_counter() - start:.1f} s.")

    def ask(number: int) -> None:
        shared.recommend(users=[number * 7919 % USERS])

    def add(number: int) -> None:
        shared.add(pd.DataFrame({"id": [POSTS + 1 + number], "text": [texts[number % len(texts)]]}))

    table("From Python, in ms.", ["call", "seconds", "median", "99th percentile", "longest"])
    row("a user's top 10, idle", 10, *spread(paced(ask, 100, after(10))))
    model = adlda.load(newer)
    for name, work in [("learning", shared.learn), ("moving to a new model", lambda: shared.set_model(model))]:
        with ThreadPoolExecutor(3) as pool:
            slow: Future[float] = pool.submit(timed, work)
            clicks = pool.submit(paced, lambda n: shared.click([(n % USERS, n + 1, NOW)]), 200, slow.done)
            posts = pool.submit(paced, add, 20, slow.done)
            lists = paced(ask, 100, slow.done)
        row(f"a user's top 10, while {name}", f"{slow.result():.1f}", *spread(lists))
        row("adding a click, up to 200 a second", "", *spread(clicks.result()))
        row("adding a post, up to 20 a second", "", *spread(posts.result()))


def service(index: Path, workers: int) -> None:
    seconds, readers, writers = 20, 4, 4
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]

    def client(is_writer: bool) -> Callable[[int], None]:
        connection = http.client.HTTPConnection("127.0.0.1", port)

        def send(number: int) -> None:
            if is_writer:
                body = json.dumps([{"user": number % USERS, "item": number % POSTS + 1, "time": NOW}]).encode()
                connection.request("POST", "/clicks", body, {"Content-Type": "application/json"})
            else:
                connection.request("GET", f"/recommend?user={number * 7919 % USERS}")
            answer = connection.getresponse()
            if not answer.read() or answer.status != http.HTTPStatus.OK:
                raise RuntimeError(f"the service answered {answer.status}")

        return send

    line = [sys.executable, "-m", "adlda.serve", str(index), f"--port={port}", f"--workers={workers}"]
    with (
        subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(readers + writers) as pool,
    ):
        try:
            list(itertools.islice((said for said in server.stderr or () if "startup complete" in said), workers))
            time.sleep(1)
            is_over = after(seconds)
            clicks = [pool.submit(paced, client(True), 200 / writers, is_over, 9000 * n) for n in range(writers)]
            lists = [pool.submit(paced, client(False), 1e9, is_over, 9000 * n) for n in range(readers)]
            times = [[each for done in futures for each in done.result()] for futures in (lists, clicks)]
            row(workers, *(f"{len(some) / seconds:.0f}" for some in times), *spread(times[0]))
        finally:
            server.terminate()


def memory(bench: Bench, model: Path, texts: list[str]) -> None:
    table("50,000 posts come each day, and expire after two.", ["posts so far", "MB in memory", "MB on disk"])
    adlda.Recommender(adlda.load(model)).save(path := bench.fresh(".index"))
    shared, size = adlda.Recommender.open(path), 50_000
    for day in range(24):
        ids = [f"post-{day}-{number}" for number in range(size)]
        some = texts[day % 10 * size :][:size]
        shared.add(pd.DataFrame({"id": ids, "text": some, "time": START + day * DAY})).expire(START + (day - 1) * DAY)
        shared.recommend([texts[0]])
        if day % 5 == 3:
            time.sleep(3)  # What was removed is freed in the background.
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * 4096
            row(f"{(day + 1) * size:,}", f"{resident / 1e6:.0f}", f"{path.stat().st_size / 1e6:.0f}")


def run(bench: Bench) -> None:
    warnings.simplefilter("ignore", UserWarning)
    texts = list(itertools.islice(raw_posts(bench), POSTS))
    model, newer = (bench.train(bench.write(texts[first:][:60_000]), topics=100, sweeps=20) for first in (0, 60_000))
    if bench.wants("memory"):
        memory(bench, model, texts)
    table("`adlda index`.", ["change", "seconds", "MB"])

    def changed(name: str, *words: object, **named: Any) -> Path:
        done = bench.adlda("index", *words, out=(out := bench.fresh(".index")), **named)
        row(name, f"{done.seconds:.0f}", f"{done.peak_mb:.0f}")
        return out

    def log_of(users: int, repeats: int = 1) -> Path:
        pd.concat([synthetic_log(users, POSTS)] * repeats).to_csv(path := bench.fresh(".csv"), index=False)
        return path

    bare = changed("500,000 posts", model, bench.write(texts))
    index = changed("a million clicks", model, "--from", bare, clicks=log_of(USERS))
    changed("a new model, and learning again", newer, "--from", index)
    if bench.wants("large"):
        changed("ten million clicks", model, "--from", bare, clicks=log_of(10 * USERS))
        for repeats in (10_000, 100_000):
            changed(f"ten clicks, each {repeats:,} times", model, "--from", bare, clicks=log_of(1, repeats))
    if bench.wants("live"):
        live(Path(shutil.copy(index, bench.fresh(".index"))), newer, texts)
    if bench.wants("service"):
        table("`adlda-serve`.", ["workers", "lists a second", "clicks a second", "median ms", "99th", "longest"])
        for workers in (1, 2):
            service(index, workers)
