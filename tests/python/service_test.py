"""`adlda-serve`, as a real server."""

import os
import re
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pandas as pd
import planted
import pytest
from programs import ADLDA, ROOT, execute, json_lines, write
from programs import adlda as command
from service import SERVE, rows_of, serving

import adlda

KEY = "a key"


@pytest.fixture(scope="module")
def index(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("served") / "posts.index"
    posts = pd.DataFrame({"id": [f"p{n}" for n in range(100)], "text": planted.posts(100)})
    adlda.Recommender(adlda.load(run)).add(posts).click([(f"u{n % 9}", f"p{n}") for n in range(40)]).save(path)
    return path


@pytest.fixture(scope="module")
def client(index):
    with serving(index, workers=2, key=KEY) as (_, client):
        yield client


def test_its_answers_are_the_commands(client, index, run):
    texts = ["t0w1 t0w2 t3w0", "", "unknown"]
    rows = json_lines(command("infer", run, "-", stdin="\n".join(texts) + "\n").stdout)
    assert client.post("/analyze", json={"texts": texts}).json() == rows
    row = json_lines(command("recommend", index, top=4).stdout)[0]
    assert client.get("/recommend", params={"user": row["id"], "top": 4}).json() == row
    asked = {"user": row["id"], "allow": [row["matches"][1]["id"], "none"]}
    assert [match["id"] for match in client.post("/recommend", json=asked).json()["matches"]] == asked["allow"][:1]
    assert client.post("/recommend", json=asked | {"min_score": 1e6}).json()["matches"] == []


def test_every_worker_sees_a_change_once_it_is_answered(client, index):
    def is_offered(user):  # Each new connection may reach either worker.
        asked = {"user": user, "text": "zebra", "allow": ["a/b"]}
        answers = [client.post("/recommend", json=asked, headers={"Connection": "close"}) for _ in range(8)]
        (size,) = {len(answer.json()["matches"]) for answer in answers}
        return size == 1

    client.post("/clicks", json=[{"user": 7, "item": "a/b", "time": "2020-02-12T08:00:00+08:00"}]).raise_for_status()
    client.put(
        "/posts", json=[{"id": "a/b", "text": "zebra 13812345678", "time": 1581465600, "author": 9}]
    ).raise_for_status()
    assert is_offered("other") and not is_offered("7") and not is_offered("9")
    assert rows_of(index, "SELECT text, time FROM posts WHERE id = 'a/b'") == [("zebra ***", 1581465600)]
    assert rows_of(index, "SELECT user, time FROM clicks WHERE item = 'a/b'") == [("7", 1581465600)]
    assert client.delete("/posts/a%2Fb").json() == {"removed": 1} and not is_offered("other")
    metrics = client.get("/metrics").text
    assert f"adlda_posts {client.get('/healthz').json()['posts']}\n" in metrics
    assert float(re.search(r'_count{route="recommend",status="200"} (.*)', metrics)[1]) >= 24


@pytest.mark.parametrize(
    "body, cause",
    [
        ('[{"user": "u", "item": "p1"}, {"user": "u"}]', "1.item: Field required"),
        ('[{"user": "u", "item": "p1", "tiem": 1}]', "tiem"),
        ('[{"user": "u", "item": "p1", "time": "2020-02-12 08:00"}]', "timezone"),
        ('[{"user": "\\ud800", "item": "p1"}]', "user"),
        ('[{"user": "u", "item": "p1", "time": 20200212}]', "1980"),
        ("[{", "JSON"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(client, body, cause):
    before = client.get("/healthz").json()
    answer = client.post("/clicks", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422 and cause in answer.json()["detail"]
    assert client.get("/healthz").json() == before


def test_an_unknown_parameter_and_a_missing_type_are_named(client):
    assert "tpo" in client.get("/recommend?user=u1&tpo=1").json()["detail"]
    assert "Content-Type" in client.post("/clicks", data={"[]": ""}).json()["detail"]


def test_a_large_body_is_refused_unread(client):
    with socket.create_connection(("127.0.0.1", client.base_url.port), 30) as connection:
        head = f"PUT /posts HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {KEY}\r\nContent-Length: 20000000\r\n\r\n"
        connection.sendall(head.encode())
        assert b" 413 " in connection.recv(100)
    assert client.put("/posts", content=iter([b" " * (16 << 20), b"[]"])).status_code == 413


def test_it_is_closed_by_default(client, index):
    for path in ("/recommend?user=u1", "/metrics", "/openapi.json", "/nothing"):
        assert client.get(path, headers={"Authorization": "Bearer a kez"}).status_code == 401
    assert httpx.get(client.base_url.join("/healthz"), trust_env=False).is_success
    assert "ADLDA_API_KEY" in execute([*SERVE, index, "--host", "0.0.0.0"], status=2).stderr
    assert "missing.index" in execute([*SERVE, index.with_name("missing.index")], status=2).stderr
    with serving(index) as (_, keyless):
        assert keyless.get("/metrics").is_success
        for header in ({"Host": "rebound.example"}, {"Origin": "http://page.example"}):
            assert keyless.get("/metrics", headers=header).status_code == 403


@pytest.mark.parametrize("examples", [15, pytest.param(200, marks=pytest.mark.slow)])
def test_schemathesis_finds_no_server_error(examples, index, tmp_path):
    adlda.load(index).save(tmp_path / "copy.index")
    with serving(tmp_path / "copy.index", key=KEY) as (_, client):
        checks = "not_a_server_error,response_schema_conformance,status_code_conformance,ignored_auth"
        flags = ["--checks", checks, "--max-examples", examples, "--seed", 1, "-H", f"Authorization: Bearer {KEY}"]
        line = [sys.executable, "-m", "schemathesis.cli", "run", client.base_url.join("/openapi.json"), *flags]
        execute([*line, "--phases", "coverage,fuzzing"], cwd=tmp_path, timeout=900)
        assert client.get("/healthz").json()["posts"] > 100


def test_it_serves_throughout_the_manuals_daily_recipe(tmp_path):
    recipe = re.search(r"```sh\n(#!/bin/sh.*?)```", (ROOT / "docs/updates.md").read_text(), re.DOTALL)[1]
    (tmp_path / "posts").mkdir()
    is_over, clicked = threading.Event(), []

    def arrive_and_run(day):
        rows = (f"{day}-{n},{day},{text}" for n, text in enumerate(planted.posts(300, seed=int(day[-2:]))))
        write(tmp_path / f"posts/{day}.csv", ["id,date,text", *rows])
        execute(["sh", "-c", recipe], cwd=tmp_path, env=os.environ | {"PATH": f"{ADLDA.parent}:{os.environ['PATH']}"})

    def use():
        while not is_over.wait(0.02):
            click = {"user": f"u{len(clicked)}", "item": "2020-01-31-0", "time": "2020-02-02T00:00:00Z"}
            clicked.append(client.post("/clicks", json=[click]).raise_for_status())
            assert len(client.post("/recommend", json={"text": "t0w1"}).json()["matches"]) > 0

    arrive_and_run("2020-01-20")
    with serving(tmp_path / "posts.index") as (_, client), ThreadPoolExecutor(1) as pool:
        user, models = pool.submit(use), {client.get("/healthz").json()["model"]}
        try:
            for day in ("2020-01-31", "2020-02-02"):
                arrive_and_run(day)
                models.add(client.get("/healthz").json()["model"])
        finally:
            is_over.set()
        user.result()
        health = client.get("/healthz").json()
    assert (len(models), health["posts"], health["clicks"]) == (3, 600, len(clicked))
