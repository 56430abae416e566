"""An index's file, shared between processes and moved from model to model."""

import os
import pickle
import random
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pandas as pd
import planted
import pytest
from programs import DATA, as_json, execute, preload, refusal, train, write
from programs import adlda as command
from service import rows_of

import adlda

START, DAY = 1_600_000_000, 86_400
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

#: Makes each call that it is sent.
OTHER_PROCESS = """
import pickle, sys, warnings
import adlda
warnings.simplefilter("ignore")
live = adlda.Recommender.open(sys.argv[1])
while call := pickle.load(sys.stdin.buffer):
    result = getattr(live, call[0])(**call[1])
    pickle.dump(None if result is live else result, sys.stdout.buffer)
    sys.stdout.flush()
"""


@pytest.fixture(scope="module")
def models(run, corpus, tmp_path_factory):
    """The second has other topics, and the third hides one."""
    folder = tmp_path_factory.mktemp("models")
    command("edit", run, hide=0, out=folder / "hiding.adlda")
    return [run, train(corpus, folder / "other", topics=4, sweeps=10), folder / "hiding.adlda"]


@pytest.fixture
def index(run, tmp_path):
    """Post n is from day n % 10."""
    times = [START + n % 10 * DAY for n in range(100)]
    posts = pd.DataFrame({"id": [f"p{n}" for n in range(100)], "text": planted.posts(100), "time": times})
    clicks = [(f"u{n % 7}", f"p{n}", time) for n, time in enumerate(times)]
    adlda.Recommender(adlda.load(run)).add(posts).click(clicks).save(tmp_path / "posts.index")
    return tmp_path / "posts.index"


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 9))])
def test_after_any_changes_and_models_every_process_has_a_fresh_indexs_lists(seed, models, tmp_path):
    generator, path, model = random.Random(seed), tmp_path / "shared.index", adlda.load(models[0])
    adlda.Recommender(model).save(path)
    own, posts, clicks = adlda.Recommender.open(path), {}, []
    line = [sys.executable, "-c", OTHER_PROCESS, path]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:

        def there(method, **arguments):
            pickle.dump((method, arguments), other.stdin)
            other.stdin.flush()
            return pickle.load(other.stdout)

        def here(method, **arguments):
            return getattr(own, method)(**arguments)

        for now in range(START, START + 300 * 600, 600):
            call, name, had = generator.choice([here, there]), f"p{generator.randrange(50)}", set(posts)
            change = generator.choices(["add", "click", "remove", "expire", "model", "query"], [9, 9, 2, 1, 1, 4])[0]
            if change == "add":
                posts.pop(name, None)
                posts[name] = (name, f"{planted.posts(1, seed=now)[0]} new{now % 7}", now)
                call("add", posts=pd.DataFrame([posts[name]], columns=["id", "text", "time"]))
            elif change == "click":
                clicks += [(f"u{generator.randrange(9)}", name, now - generator.randrange(9000)) for _ in range(3)]
                call("click", log=clicks[-3:])
            elif change == "remove":
                call("remove", ids=[name])
                posts.pop(name, None)
                had.add(name)
            elif change == "expire":
                call("expire", before=now - 50_000)
                posts = {name: post for name, post in posts.items() if post[2] >= now - 50_000}
                clicks = [click for click in clicks if click[2] >= now - 50_000]
            elif change == "model":
                model = adlda.load(chosen := generator.choice(models))
                if call is here:
                    command("index", chosen, from_=path, out=path)
                else:
                    there("set_model", model=model)
            elif posts and clicks:
                fresh = adlda.Recommender(model, weights=own.weights).click(clicks)
                fresh.add(pd.DataFrame(posts.values(), columns=["id", "text", "time"]))
                for asked in ({}, {"users": ["new"]}, {"queries": ["t1w1 t1w2 new3"]}):
                    pd.testing.assert_frame_equal(call("recommend", **asked), fresh.recommend(**asked), rtol=1e-6)
            clicks = [click for click in clicks if click[1] not in had - set(posts)]
        pickle.dump(None, other.stdin)
    assert sorted(rows_of(path, "SELECT * FROM clicks")) == sorted(clicks) and len(own) == len(posts)


def test_what_is_removed_leaves_the_files(index):
    """Removals between additions make SQLite move rows, which can leave copies behind."""
    live, generator, kept = adlda.Recommender.open(index), random.Random(1), []
    numbers = generator.sample(range(20_000), 20_000)
    for start in range(0, len(numbers), 1000):
        ids = [f"n{number}x" for number in numbers[start : start + 1000]]
        texts = [f"t0w0 {name} {'pad ' * generator.randrange(100)}" for name in ids]
        live.add(pd.DataFrame({"id": ids, "text": texts})).click([(f"{name}fan", name) for name in ids])
        generator.shuffle(kept := kept + ids)
        live.remove(kept[:500])
        kept = kept[500:]
    live.click([("later", name) for name in kept[::50]])
    stored = b"".join(path.read_bytes() for path in index.parent.glob("posts.index*"))
    assert set(re.findall(r"n\d+x", stored.decode("latin-1"))) == set(kept)
    assert as_json("inspect", index)["posts"] == 100 + len(kept)


def test_the_command_removes_and_a_wrong_date_does_not_expire_the_rest(index, run, tmp_path):
    ids = write(tmp_path / "ids.txt", ["\ufeffp9\r", "", ' "p19",', "unknown"])
    wrong = write(tmp_path / "wrong.csv", ["id,time,text", "ahead,2024-01-01,t0w0", "later,2025-06-01,t0w0"])
    said = command("index", run, wrong, time_column="time", remove=ids, expire=4.5, from_=index, out=index).stderr
    assert "1 of the 3 lines" in said and "2 of the posts and clicks are dated far ahead" in said
    assert as_json("inspect", index).items() >= {"posts": 50, "clicks": 48}.items()
    ahead = write(tmp_path / "ahead.csv", ["user,item,time", *(f"u{n},p8,2026-01-01" for n in range(50))])
    assert "every post" in refusal("index", run, clicks=ahead, expire=7, from_=index, out=index)
    assert "'tiem'" in refusal("index", run, wrong, time_column="tiem", from_=index, out=index)


def test_no_output_replaces_an_index_and_its_clicks(index, run, corpus):
    before = index.read_bytes()
    for words in (["infer", run, corpus], ["report", run], ["edit", run, "--hide", "0"], ["index", run, corpus]):
        assert str(index) in refusal(*words, out=index)
    with pytest.raises(ValueError, match="index"):
        adlda.load(run).save(index)
    adlda.load(index).remove(["p1"])
    assert index.read_bytes() == before


def test_a_released_index_is_converted_by_its_first_change(tmp_path):
    path = shutil.copy(released := DATA / "sections/index/posts.index", tmp_path)
    first, second = adlda.Recommender.open(path), adlda.Recommender.open(path)
    before, counts = first.recommend(), as_json("inspect", path)
    assert (tmp_path / "posts.index").read_bytes() == released.read_bytes()
    first.click([("new", "waiting")])
    second.click([("newer", "waiting")])
    assert as_json("inspect", path) == counts | {"clicks": counts["clicks"] + 2, "users": counts["users"] + 2}
    assert adlda.load(path).recommend().equals(before)


def test_the_command_converts_a_released_index_beside_another_writer(run, start, tmp_path):
    path = shutil.copy(DATA / "sections/index/posts.index", tmp_path)
    os.mkfifo(pipe := tmp_path / "posts.csv")
    job = start("index", run, pipe, from_=path, out=path)
    with pipe.open("w") as posts:  # By now the command has read the index.
        adlda.Recommender.open(path).click([("new", "p1")])
        posts.write("id,text\nadded,t0w0\n")
    assert job.wait() == 0 and as_json("inspect", path).items() >= {"posts": 41, "clicks": 46}.items()


def test_saving_loses_nothing_that_others_have_added(index, run):
    stale, shared = adlda.load(index), adlda.Recommender.open(index).click([("new", "p1")])
    for lacking in (stale, adlda.Recommender(adlda.load(run))):
        with pytest.raises(ValueError, match="changed in place"):
            lacking.save(index)
    copy = adlda.load(index)
    for name in ("p1", "p2"):
        copy.remove([name]).save(index)
    assert len(shared) == 98


def test_a_replaced_text_leaves_the_files_and_a_bad_time_is_an_error(index):
    live = adlda.Recommender.open(index)
    for text in ("secret", "public"):
        live.remove([f"p{len(live) - 1}"]).add(pd.DataFrame({"id": ["edited"], "text": [text]}))
    assert not any(b"secret" in path.read_bytes() for path in index.parent.glob("posts.index*"))
    with pytest.raises(ValueError, match="soon"):
        live.expire("soon")


def test_expiry_leaves_pooled_posts_and_waiting_clicks_as_a_fresh_index_has_them(run, tmp_path):
    posts = pd.DataFrame({"id": [1, 7, 3], "author": [7, 7, 1], "text": "t0w0", "time": [START] + [START + DAY] * 2})
    live = adlda.Recommender(adlda.load(run)).add(posts, group_by="author")
    with pytest.raises(ValueError, match="'1' is the id of a post, and also of a group"):
        live.remove([1])
    live.click([("u", 9, START)]).click([("u", 9)]).expire(START + 1)
    live.add(pd.DataFrame({"author": [9], "text": ["t0w0"]}), group_by="author")
    assert live.recommend(["t0w0"], repeats="keep")["id"].tolist() == [7, 1, 9]
    assert live.recommend(users=["new"]).empty


def test_a_backup_by_sqlite_has_every_change(index, tmp_path):
    live = adlda.Recommender.open(index).click([("new", "p1")])
    with closing(sqlite3.connect(index)) as database:
        database.execute("VACUUM INTO ?", [str(tmp_path / "backup.index")])
    assert adlda.load(tmp_path / "backup.index").recommend().equals(live.recommend())


def test_a_child_of_a_fork_writes_beside_its_parent(index):
    script = """import os, sys, adlda
live = adlda.Recommender.open(sys.argv[1]).click([("before", "p1")])
child = os.fork()
for number in range(50):
    live.click([(f"{child}.{number}", "p1")]).recommend(users=["before"])
sys.exit(child and os.wait()[1])"""
    execute([sys.executable, "-c", script, index])
    assert as_json("inspect", index)["clicks"] == 201


@pytest.mark.skipif(os.geteuid() != 0, reason="mounting needs root")
def test_a_read_only_folder_gives_lists_and_refuses_changes(index):
    adlda.Recommender.open(index).click([("new", "p1")])
    script = """import sys, adlda
live = adlda.Recommender.open(sys.argv[1])
print(len(live.recommend(users=["new"])))
live.click([("refused", "p1")])"""
    mount = f'mount --bind -o ro {index.parent} {index.parent} && exec "$@"'
    done = execute(["unshare", "--mount", "sh", "-c", mount, "sh", sys.executable, "-c", script, index], status=1)
    assert done.stdout == "10\n" and "PermissionError" in done.stderr


@pytest.mark.memory
@pytest.mark.parametrize("file_system, journal", [(0xEF53, "wal"), (0x6969, "delete")], ids=["ext4", "NFS"])
def test_on_a_network_it_has_no_write_ahead_log(file_system, journal, index, run, monkeypatch):
    preload(monkeypatch, FAULT_FILE_SYSTEM=file_system)
    command("index", run, from_=index, out=index)
    assert rows_of(index, "PRAGMA journal_mode") == [(journal,)]
