"""Files that a release stored."""

import collections
import math
import shutil
import struct

import pytest
import xxhash
from programs import DATA, adlda, as_json, checkpoints, counts, frames_of, json_lines, metrics, refusal, train

WEIBO = DATA / "format-1/weibo"


def stored_counts(path):
    rows = (row.split("\t") for row in path.read_text().splitlines())
    return {(word, int(topic)): float(count) for word, topic, count in rows}


def fit_of(cells):
    """The tokens of each word, and the mean over the tokens of ln p(word | topic)."""
    words, topics = collections.Counter(), collections.Counter()
    for (word, topic), count in cells.items():
        words[word] += count
        topics[topic] += count
    return words, sum(count * math.log(count / topics[topic]) for (_, topic), count in cells.items()) / topics.total()


def assert_as_good_as_the_release(run, stored):
    """Its sampler may draw otherwise, but no token is lost, and the topics fit as well."""
    (words, fit), (words_then, fit_then) = fit_of(counts(run)), fit_of(stored_counts(stored / "resumed.counts"))
    assert words == pytest.approx(words_then, rel=1e-3)
    assert fit > fit_then - 0.05


def copy_checked_against_its_model(stored, text, tmp_path, **flags):
    """The last checkpoint alone gives the release's model, cell for cell."""
    run = shutil.copytree(stored / "run", tmp_path / "run", ignore=shutil.ignore_patterns("model.adlda"))
    assert counts(train(stored / text, run, resume=True, **flags)) == counts(stored / "run")
    return run


@pytest.mark.parametrize("algorithm", ["gibbs", "online-vb"])
def test_files_of_format_1_still_open(tmp_path, algorithm):
    stored = DATA / "format-1"
    expected = stored_counts(stored / f"{algorithm}.counts")
    assert counts(stored / algorithm) == expected
    assert json_lines(adlda("infer", stored / algorithm, "-", stdin="GOAL, the 火锅!\n").stdout)[0]["known"] == 2
    size = as_json("inspect", stored / "posts.corpus")
    assert (size["tokens"], size["vocabulary"]) == (103, 23)

    run = shutil.copytree(stored / algorithm, tmp_path / "run", ignore=shutil.ignore_patterns("model.adlda"))
    assert counts(train(stored / "posts.corpus", run, resume=True)) == expected
    assert metrics(train(stored / "posts.corpus", run, resume=True, sweeps=12))[-1]["sweep"] == 12


@pytest.mark.parametrize("stored", [WEIBO, DATA / "format-2/weibo"], ids=lambda path: path.parent.name)
@pytest.mark.parametrize("text", ["posts.txt", "posts.corpus"])
def test_raw_posts_keep_the_tokenising_that_their_files_were_made_with(tmp_path, stored, text):
    rows = json_lines(adlda("infer", stored / "run", stored / text, method="gibbs").stdout)
    expected = json_lines((stored / "mixes.jsonl").read_text())
    assert all(row.items() >= then.items() for row, then in zip(rows, expected, strict=True))
    run = copy_checked_against_its_model(stored, text, tmp_path, tokenizer="weibo")
    for sweeps in (15, 20):  # The second time, from a checkpoint of this build.
        train(stored / text, run, tokenizer="weibo", resume=True, sweeps=sweeps, ranks=2)
    assert_as_good_as_the_release(run, stored)


def rewrite(path, change):
    """Applies `change` to the list of a file's frames, by the layout that docs/files.md gives."""
    out, frames = path.read_bytes()[:12], frames_of(path)
    checksum = xxhash.xxh3_64_intdigest(out)
    for frame in change(frames):
        checksum = xxhash.xxh3_64_intdigest(frame, checksum)
        out += struct.pack("<QQ", len(frame), checksum) + frame
    path.write_bytes(out)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda frames: [b"\x01\x05later\x00", *frames[1:]], "the section 'later'"),
        (lambda frames: [b"\x01\x0ftokenizer-rules\x01\x63", *frames[1:]], "version 99 of the rules"),
        (lambda frames: [frames[0], frames[1].replace(b"0 1", b"0 2", 1), *frames[2:]], "class version"),
    ],
)
def test_a_later_checkpoint_is_refused_by_name_and_kept(corpus, tmp_path, change, expected):
    run = train(corpus, tmp_path / "run", topics=2, sweeps=2, checkpoint_every=1)
    newest = checkpoints(run)[-1]
    rewrite(newest, change)
    said = refusal("train", corpus, out=run, resume=True, sweeps=4, ranks=2)
    assert f"{newest} is from a later version" in said and expected in said
    assert checkpoints(run)[-1] == newest


def test_an_update_of_format_2_opens_and_resumes(tmp_path):
    stored = DATA / "format-2/update"
    old = DATA / "format-2/weibo/run"
    assert [row["status"] for row in as_json("diff", old, stored / "run")][-1] == "new"
    run = copy_checked_against_its_model(stored, "posts.txt", tmp_path, from_=old)
    train(stored / "posts.txt", run, from_=old, resume=True, sweeps=20)
    assert_as_good_as_the_release(run, stored)


def test_a_seeded_and_edited_mixture_of_format_2_opens_and_resumes(tmp_path):
    stored = DATA / "format-2/mixture"
    topics = as_json("topics", stored / "edited.adlda")
    assert topics[0]["name"] == "体育" and topics[4]["merged_into"] == 3 and topics[5]["hidden"]
    run = train(stored / "posts.txt", shutil.copytree(stored / "run", tmp_path / "run"), resume=True, sweeps=200)
    assert_as_good_as_the_release(run, stored)


@pytest.mark.parametrize("folder", ["format-2/start/run", "sections/pace"])
def test_a_checkpoint_from_initialization_goes_on_to_convergence(tmp_path, folder):
    stored = DATA / "format-2/start"
    run = shutil.copytree(DATA / folder, tmp_path / "run")
    said = adlda("train", stored / "posts.txt", out=run, resume=True, ranks=2).stderr
    assert "resuming during initialization" in said and "had converged" in said
    assert_as_good_as_the_release(run, stored)


def test_a_mixture_that_was_given_its_sweeps_resumes(tmp_path):
    run = shutil.copytree(DATA / "sections/phase-convergence", tmp_path / "run")
    train(DATA / "format-2/start/posts.txt", run, resume=True, sweeps=200)
    assert [line["sweep"] for line in metrics(run)] == list(range(21, 201))


def test_an_update_with_its_history_opens(tmp_path):
    stored = DATA / "sections/history"
    row = json_lines(adlda("infer", stored / "model.adlda", "-", stdin="t6w0 t6w1").stdout)[0]
    assert row["added_by"][0][0] == row["topics"][0][0] == 6
    assert "very text" in refusal("train", stored / "day.txt", from_=stored / "model.adlda", out=tmp_path / "run")
