"""An index of 500,000 raw posts."""

import functools
import http.client
import itertools
import json
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

import adlda
from benchmarks.harness import Bench, Finished, Json, Rows
from benchmarks.synthetic import recombined_posts

DAY, START = 86_400, 1_600_000_000
NOW = START + 29 * DAY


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


def spread(times: list[float]) -> Json:
    """It is empty if no call was made, as in a trial whose slow work ends first."""
    shares = {"median": 50, "99th percentile": 99, "longest": 100}
    return {heading: np.percentile(times, share) for heading, share in shares.items() if times}


class Site:
    """Posts, two models of them, and the commands that index them with ten clicks for each of a fifth as many users."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.texts = list(itertools.islice(recombined_posts(bench), bench.sized(500_000, 2000)))
        self.users = len(self.texts) // 5
        samples = (bench.write(self.texts[first::8]) for first in (0, 1))
        self.model, self.newer = (bench.train(sample, topics=100, sweeps=20, cores=2) for sample in samples)
        self.bare, self.index = bench.fresh(".index"), bench.fresh(".index")
        self.adding_posts = bench.adlda("index", self.model, bench.write(self.texts), out=self.bare, cores=2)
        self.adding_clicks = self.add_clicks(self.users, self.index)

    def add_clicks(self, users: int, out: Path) -> Finished:
        synthetic_log(users, len(self.texts)).to_csv(log := self.bench.fresh(".csv"), index=False)
        return self.bench.adlda("index", self.model, "--from", self.bare, clicks=log, out=out, cores=2)


#: The three benchmarks share one site, since making it takes longer than each of them.
site_of = functools.cache(Site)


def indexing(bench: Bench) -> Rows:
    site = site_of(bench)
    for change, done in [
        ("add the posts", site.adding_posts),
        ("add a million clicks", site.adding_clicks),
        (
            "move those to a new model",
            bench.adlda("index", site.newer, "--from", site.index, out=bench.fresh(), cores=2),
        ),
        ("add ten million clicks", site.add_clicks(10 * site.users, bench.fresh())),
    ]:
        yield {"change": change, "seconds": done.seconds, "MB": done.peak_mb}


def live_index(bench: Bench) -> Rows:
    site = site_of(bench)
    path, start = shutil.copy(site.index, bench.fresh(".index")), time.perf_counter()
    shared = adlda.Recommender.open(path)
    shared.recommend(users=[0])
    yield {"call": "opening, and a first list", "while": "idle"} | spread([1000 * (time.perf_counter() - start)])

    def ask(number: int) -> None:
        shared.recommend(users=[number * 7919 % site.users])

    def match(number: int) -> None:
        shared.recommend([site.texts[number][:30]])

    def click(number: int) -> None:
        shared.click([(number % site.users, number % len(site.texts) + 1, NOW)])

    def add(number: int) -> None:
        shared.add(pd.DataFrame({"id": [len(site.texts) + 1 + number], "text": [site.texts[number]]}))

    for call, step in [("a user's top 10", ask), ("a short text's top 10", match)]:
        yield {"call": call, "while": "idle"} | spread(paced(step, 100, after(bench.sized(10, 1))))
    model = adlda.load(site.newer)
    for name, work in [("learning", shared.learn), ("changing the model", lambda: shared.set_model(model))]:
        with ThreadPoolExecutor(3) as pool:
            slow: Future[object] = pool.submit(work)
            clicks, posts = pool.submit(paced, click, 200, slow.done), pool.submit(paced, add, 20, slow.done)
            lists = paced(ask, 100, slow.done)
        slow.result()
        for call, times in [("a user's top 10", lists), ("a click", clicks.result()), ("a new post", posts.result())]:
            yield {"call": call, "while": name} | spread(times)


def client(site: Site, port: int, is_writer: bool) -> Callable[[int], None]:
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def send(number: int) -> None:
        if is_writer:
            body = json.dumps([{"user": number % site.users, "item": number % len(site.texts) + 1, "time": NOW}])
            connection.request("POST", "/clicks", body.encode(), {"Content-Type": "application/json"})
        else:
            connection.request("GET", f"/recommend?user={number * 7919 % site.users}")
        answer = connection.getresponse()
        if not answer.read() or answer.status != http.HTTPStatus.OK:
            raise RuntimeError(f"the service answered {answer.status}")

    return send


def service(bench: Bench) -> Rows:
    site, seconds, clients = site_of(bench), bench.sized(20, 1), range(4)
    index = shutil.copy(site.index, bench.fresh(".index"))
    for workers in (1, 2):
        with socket.create_server(("127.0.0.1", 0)) as unused:
            port = unused.getsockname()[1]
        line = [sys.executable, "-m", "adlda.serve", str(index), f"--port={port}", f"--workers={workers}"]
        with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(8) as pool:
            try:
                list(itertools.islice((said for said in server.stderr or () if "startup complete" in said), workers))
                time.sleep(1)
                is_over = after(seconds)
                writers = [pool.submit(paced, client(site, port, True), 50, is_over, 9000 * n) for n in clients]
                readers = [pool.submit(paced, client(site, port, False), 1e9, is_over, 9000 * n) for n in clients]
                lists, clicks = ([each for done in some for each in done.result()] for some in (readers, writers))
            finally:
                server.terminate()
        rates = {"clicks a second": len(clicks) / seconds, "lists a second": len(lists) / seconds}
        yield {"workers": workers} | rates | spread(lists)
