import random
import shlex
from collections import Counter

import planted
import pytest
from programs import ADLDA, adlda, as_json, counts, execute, json_lines, refusal, train, write


@pytest.fixture(scope="module")
def edited(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("edited") / "edited.adlda"
    adlda("edit", run, "--name", "1=<b>体育</b> = sport", merge="1,4", hide=2, out=path)
    return path


def test_a_merge_moves_the_counts_and_no_number_changes(run, edited):
    expected = Counter()
    for (word, topic), count in counts(run).items():
        expected[word, 1 if topic == 4 else topic] += count
    assert counts(edited) == expected
    before, after = as_json("topics", run), as_json("topics", edited)
    assert all(planted.theme_of(topic["name"].split()) is not None for topic in before)
    assert [len(topic["name"].split()) for topic in before] == [3] * 6
    assert after[1]["name"] == "<b>体育</b> = sport" and after[3] == before[3]
    assert [topic["hidden"] for topic in after] == [False, False, True, False, False, False]
    assert after[4]["share"] == 0 and after[4]["merged_into"] == 1
    assert not adlda("diff", run, edited).stderr


@pytest.mark.parametrize("method", ["gibbs", "variational", "mixture"])
def test_hidden_and_merged_topics_are_in_no_mix(method, edited, held_out):
    rows = json_lines(adlda("infer", edited, held_out, min_share=0, method=method).stdout)
    for row in rows[:200]:
        assert {topic for topic, _ in row["topics"]} == {0, 1, 3, 5}
        assert sum(share for _, share in row["topics"]) == pytest.approx(1, abs=1e-5)


def test_a_hidden_topic_still_absorbs_its_words(run, edited):
    topics = as_json("topics", run)
    post = " ".join([topics[2]["words"][0]["word"]] * 10 + [topics[3]["words"][0]["word"]] * 3)
    assert json_lines(adlda("infer", edited, "-", stdin=post).stdout)[0]["topics"][0][0] == 3


def test_trends_honour_the_edits(edited, tmp_path):
    dated = write(tmp_path / "dated.csv", ["date,text", *map(",".join, planted.dated_posts())])
    trends = as_json("trends", edited, dated, time_column="date")
    assert trends["names"][1].endswith("sport") and all(row[2] == row[4] == 0 for row in trends["shares"])


@pytest.mark.parametrize("algorithm, sweeps", [("gibbs", 30), ("online-vb", 3), ("mixture", 160)])
def test_edits_carry_through_an_update(algorithm, sweeps, edited, tmp_path):
    day = write(tmp_path / "day.txt", planted.posts(400, range(7), seed=9))
    topics = as_json("topics", train(day, tmp_path / "run", from_=edited, algorithm=algorithm, sweeps=sweeps))
    assert topics[1]["name"].endswith("sport") and topics[2]["hidden"] and topics[4]["share"] == 0


def test_edits_can_be_edited(edited, tmp_path):
    adlda("edit", edited, merge="0,4", show=2, name="0=", out=tmp_path / "again.adlda")
    topics = as_json("topics", tmp_path / "again.adlda")
    assert [topic.get("merged_into") for topic in topics] == [None, 0, None, None, 0, None]
    assert not topics[2]["hidden"] and planted.theme_of(topics[0]["name"].split()[:1]) is not None


@pytest.mark.parametrize(
    "flags, cause",
    [
        ({"hide": 6}, "no topic 6"),
        ({"hide": "0,1,2,3,4,5"}, "every topic"),
        ({"merge": "3,3"}, "fewer than two"),
        ({"merge": "3,x"}, "topic's number"),
        ({"name": "sport"}, "equals sign"),
    ],
)
def test_bad_edits_are_refused(flags, cause, run, tmp_path):
    assert cause in refusal("edit", run, out=tmp_path / "new.adlda", **flags)
    assert not list(tmp_path.iterdir())


def test_eval_leaves_a_long_command_to_its_json(corpus, tmp_path):
    cells = (f"t{topic // 2}w{j}\t{topic}\t{600 // (j + 2)}" for topic in range(200) for j in range(30))
    adlda("import", write(tmp_path / "counts.tsv", cells), from_="counts", alpha=0.1, beta=0.01, out=tmp_path / "model")
    said = adlda("eval", tmp_path / "model", corpus).stdout
    assert "duplicates  100 groups" in said and max(map(len, said.splitlines())) < 200
    assert as_json("eval", tmp_path / "model", corpus)["edit"].count("--merge") == 100


def test_eval_prints_a_command_that_fixes_duplicates_and_filler(corpus, tmp_path):
    generator = random.Random(1)
    cells = {(f"t{theme}w{j}", theme): 600 // (j + 2) for theme in range(6) for j in range(30)}
    cells |= {(f"t2w{j}", 6): generator.randint(200, 300) // (j + 2) for j in range(30)}
    cells |= {(f"t{theme}w{j}", 7): 10 + (j < 2) for theme in range(6) for j in range(30)}
    text = write(tmp_path / "counts.tsv", [f"{word}\t{topic}\t{count}" for (word, topic), count in cells.items()])
    model = tmp_path / "it's $a model"
    adlda("import", text, from_="counts", alpha=0.1, beta=0.01, out=model)
    scores = as_json("eval", model, corpus)
    assert scores["duplicates"] == [[2, 6]] and scores["filler"] == [7]
    printed = adlda("eval", model, corpus).stdout.splitlines()[-1]
    execute(["sh", "-c", printed.replace("adlda", shlex.quote(str(ADLDA)), 1)], cwd=tmp_path)
    assert as_json("eval", tmp_path / "edited.adlda", corpus)["edit"] is None
