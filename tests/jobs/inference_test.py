import csv
import json
import random
import subprocess

import numpy as np
import planted
import pytest
from programs import BUILD, adlda, command, execute, json_lines, next_line, top_words, train, write


def infer(*words, **flags):
    return json_lines(adlda("infer", *words, **flags).stdout)


@pytest.mark.parametrize("method", ["cvb0", "gibbs", "variational"])
def test_a_result_depends_only_on_the_documents_own_words(run, held_out, tmp_path, method):
    lines = held_out.read_text().splitlines()
    expected = infer(run, held_out, threads=1, method=method)
    assert [row["id"] for row in expected] == [str(n + 1) for n in range(len(lines))]
    order = random.Random(1).sample(range(len(lines)), len(lines))
    shuffled = write(tmp_path / "a.csv", ["id,text", *(f"{n + 1},{' '.join(lines[n].split()[::-1])}" for n in order)])
    assert infer(run, shuffled, ranks=3, threads=2, method=method) == [expected[n] for n in order]


@pytest.mark.parametrize("method", ["cvb0", "gibbs", "variational"])
def test_rows_say_what_was_known(run, method):
    known, unknown, empty = infer(run, "-", stdin="t2w0 t2w1 t2w5 new\nnew new\n\n", method=method)
    assert (known["known"], known["unknown"]) == (3, 1)
    assert planted.theme_of(top_words(run)[known["topics"][0][0]]) == 2
    assert known["topics"] == sorted(known["topics"], key=lambda pair: -pair[1])
    assert unknown == {"id": "2", "known": 0, "unknown": 2, "topics": []}
    assert empty == {"id": "3", "known": 0, "unknown": 0, "topics": []}


def test_the_default_is_cvb0_which_has_no_seed_unless_sweeps_are_given(run, held_out, tmp_path):
    rows = infer(run, held_out)
    assert rows == infer(run, held_out, method="cvb0", seed=5) != infer(run, held_out, method="gibbs")
    assert infer(run, held_out, sweeps=9) == infer(run, held_out, sweeps=9, method="gibbs")
    for form, flags in [("plda", {}), ("vw", {"vocabulary": write(tmp_path / "words", held_out.read_text().split())})]:
        adlda("export", run, to=form, out=tmp_path / "exported")
        adlda("import", tmp_path / "exported", from_=form, out=tmp_path / form, **flags)
        assert infer(tmp_path / form, held_out) == infer(tmp_path / form, held_out, method="cvb0")


def test_mostly_unknown_text_gets_a_warning(run, held_out):
    assert "75% of the tokens are unknown" in adlda("infer", run, "-", stdin="a b c t0w0\n").stderr
    assert not adlda("infer", run, held_out).stderr


def test_the_models_weighting_is_applied_again(corpus, tmp_path):
    run = train(corpus, tmp_path, topics=6, sweeps=20, weighting="binary")
    once, often = infer(run, "-", stdin="t0w0 t1w0\nt0w0 t0w0 t0w0 t1w0\n")
    assert once["topics"] == often["topics"]


@pytest.mark.parametrize(
    ("flags", "lines"),
    [
        ({}, ["a\n", "\n", "b\n"]),
        ({"out": "/dev/stdout"}, ["a\n", "b\n"]),
        ({"format": "csv"}, ["text\na\n", '"b\nc"\n\n']),
        ({"format": "jsonl", "ranks": 2}, ['{"text": "a"}\n\n'] * 2),
    ],
)
def test_a_pipe_is_answered_line_by_line(run, flags, lines):
    with subprocess.Popen(
        command("infer", run, "-", **flags), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as service:
        for number, line in enumerate(lines, 1):
            service.stdin.write(line)
            service.stdin.flush()
            assert json.loads(next_line(service.stdout))["id"] == str(number)


@pytest.mark.parametrize("flags", [{}, {"ranks": 2}, {"out": "/dev/stdout"}])
@pytest.mark.parametrize("bad", ["odd", "t0w0 100000000 " * 22], ids=["unreadable", "too long"])
def test_the_lines_before_a_bad_one_are_answered(run, flags, bad):
    done = adlda("infer", run, "-", format="plda", stdin=f"t0w0 1\nt1w0 2\n{bad}\nt0w0 3\n", status=2, **flags)
    assert [row["known"] for row in json_lines(done.stdout)] == [1, 2]


def test_a_group_gets_the_profile_of_its_pooled_posts(run, tmp_path):
    table = write(tmp_path / "a.csv", ["author,text", "b,t0w0 t0w1", "a,t1w0 new", "b,t2w0"])
    pooled = write(tmp_path / "b.csv", ["id,text", "b,t0w0 t0w1 t2w0", "a,t1w0 new"])
    assert infer(run, table, group_by="author", ranks=2) == infer(run, pooled)


def test_dense_outputs_hold_the_same_mixes_and_ids_stay_text(run, tmp_path):
    ids = ["=1+1", '@a,"b"', "plain"]
    posts = write(
        tmp_path / "a.jsonl",
        [json.dumps({"id": name, "text": text}) for name, text in zip(ids, ["t0w0", "t1w1 t2w2", "new"], strict=True)],
    )
    expected = [[dict(row["topics"]).get(topic, 0) for topic in range(6)] for row in infer(run, posts, min_share=0)]
    for name in ("mixes.npy", "mixes.csv"):
        adlda("infer", run, posts, out=tmp_path / name)
    assert np.load(tmp_path / "mixes.npy") == pytest.approx(np.array(expected), rel=1e-5)
    _, *rows = csv.reader((tmp_path / "mixes.csv").read_text().splitlines())
    assert [row[0] for row in rows] == ["'=1+1", '\'@a,"b"', "plain"]
    assert [list(map(float, row[1:])) for row in rows] == expected


def test_a_failure_leaves_the_earlier_output(run, tmp_path):
    out = write(tmp_path / "mixes.jsonl", ["earlier"])
    adlda("infer", run, write(tmp_path / "a.plda", ["t0w0 1"] * 70_000 + ["bad"]), out=out, status=2)
    assert out.read_text() == "earlier\n" and len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("algorithm", ["gibbs", "batch-vb"])
def test_training_mixes_are_like_inferred_ones(corpus, tmp_path, algorithm):
    run = train(
        corpus, tmp_path / "run", topics=6, sweeps=40, algorithm=algorithm, doc_topics=tmp_path / "own.npy", ranks=2
    )
    adlda("infer", run, corpus, out=tmp_path / "inferred.npy")
    assert np.abs(np.load(tmp_path / "own.npy") - np.load(tmp_path / "inferred.npy")).mean() < 0.02


def test_training_counts_known_and_unknown_tokens_as_inference_does(tmp_path):
    corpus, run = write(tmp_path / "a.txt", ["a a b", "a c c", "d"]), tmp_path / "run"
    own = adlda("train", corpus, topics=2, min_docs=2, weighting="binary", doc_topics="-", out=run).stdout
    for rows in (own, adlda("infer", run, corpus).stdout):
        assert [(row["known"], row["unknown"]) for row in json_lines(rows)] == [(2, 1), (1, 2), (0, 1)]


def test_the_readmes_example_runs(tmp_path):
    first, second, *shares = execute([BUILD / "tests/readme_example"], cwd=tmp_path).stdout.splitlines()
    sport = "比赛" in second
    assert "比赛" in first + second and float(shares[sport]) > 0.9
