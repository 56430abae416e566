"""What a command writes never costs the user a file."""

import shlex
import shutil

import pytest
from programs import ADLDA, BUILD, DATA, adlda, as_json, counts, execute, json_lines, model_bytes, refusal, train, write


def shell(line, folder, status=0):
    path = shlex.quote(f"{ADLDA.parent}:{BUILD}/compat")
    return execute(["bash", "-c", f"PATH={path}:$PATH; {line}"], status, cwd=folder)


def test_no_output_replaces_what_the_command_reads(tmp_path):
    (tmp_path / "days").mkdir()
    posts, run = write(tmp_path / "days/posts.txt", ["a b"]), tmp_path / "run"
    adlda("train", posts, topics=2, sweeps=1, out=run)
    model = model_bytes(run)
    (tmp_path / "link").symlink_to(posts)
    for words in (
        ["prepare", posts, "--out", posts],
        ["prepare", tmp_path / "days", "--out", posts],
        ["infer", run, posts, "--out", tmp_path / "link"],
        ["export", run, "--to", "counts", "--out", run / "model.adlda"],
        ["train", posts, "--resume", "--out", run, "--doc-topics", run / "model.adlda"],
    ):
        assert "would replace" in refusal(*words)
    assert posts.read_text() == "a b\n" and model_bytes(run) == model

    write(run / "mixes", []).chmod(0o600)
    adlda("infer", run, posts, out=run / "mixes")
    assert (run / "mixes").read_text() and (run / "mixes").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("victim", "line", "status"),
    [
        ("in.txt", "adlda infer m - --out in.txt < in.txt", 2),
        ("in.txt", "adlda infer m in.txt >> in.txt", 2),
        ("in.txt", "adlda infer m in.txt --out /dev/fd/5 5>> in.txt", 2),
        ("in.txt", "echo a | adlda infer m - --stopwords in.txt --out ./in.txt", 2),
        ("out/metrics.jsonl", "adlda train out/metrics.jsonl --format tokens --topics 2 --out out --resume", 2),
        (
            "out/metrics.jsonl",
            "adlda train posts --test out/metrics.jsonl --format tokens --topics 2 --out out --resume",
            2,
        ),
        ("out/training.corpus", "adlda compare out/training.corpus --test posts --topics 2 --out out", 2),
        ("out/training.corpus", "adlda compare posts --test out/training.corpus --topics 2 --out out", 2),
        (
            "out/comparison.json",
            "adlda compare out/comparison.json --format tokens --test posts --topics 2 --out out",
            2,
        ),
        ("in.txt", "vw --lda 2 -d in.txt -f in.txt", 1),
        ("in.txt", "vw --lda 2 --readable_model in.txt < in.txt", 1),
        ("in.txt", "lda in.txt --num_topics 2 --acc 1 --model_file in.txt", 255),
    ],
)
def test_an_input_is_guarded_however_it_is_reached(run, tmp_path, victim, line, status):
    (tmp_path / "out").mkdir()
    shutil.copy(run / "model.adlda", tmp_path / "m")
    posts = write(tmp_path / "posts", ["t0w0 1 t0w1 2"])
    shutil.copy(DATA / "format-1/posts.corpus" if victim.endswith(".corpus") else posts, tmp_path / victim)
    before = (tmp_path / victim).read_bytes()
    assert "write to another place" in shell(line, tmp_path, status).stderr
    assert (tmp_path / victim).read_bytes() == before


@pytest.mark.parametrize("name", ["/dev/fd/1", "/dev/stdout", "/proc/self/fd/1", "link"])
def test_a_descriptor_is_written_where_it_stands(run, tmp_path, name):
    (tmp_path / "link").symlink_to("/dev/stdout")
    log = write(tmp_path / "log", ["before"])
    shell(f"{{ echo t0w0 | adlda infer {run} - --out {name}; echo after; }} >> log", tmp_path)
    before, row, after = log.read_text().splitlines()
    assert (before, json_lines(row)[0]["known"], after) == ("before", 1, "after")


def test_an_extension_that_promises_another_format_gets_a_warning(run, held_out, tmp_path):
    for words, name in [
        (["infer", run, held_out, "--out"], "a.parquet"),
        (["infer", run, held_out, "--out"], "a.TSV"),
        (["infer", run, held_out, "--out"], "a.csv.gz"),
        (["export", run, "--to", "counts", "--out"], "a.csv"),
        (["report", run, "--out"], "a.pdf"),
        (["prepare", held_out, "--out"], "a.zst"),
        (["train", held_out, "--topics", 2, "--sweeps", 1, "--out", tmp_path / "run", "--doc-topics"], "a.xlsx"),
    ]:
        assert f"{name} gets" in adlda(*words, tmp_path / name).stderr
    assert not adlda("infer", run, held_out, out=tmp_path / "a.jsonl").stderr
    assert not adlda("export", run, to="counts", out=tmp_path / "b.tsv").stderr


def test_a_folder_corpus_leaves_out_what_adlda_wrote(tmp_path):
    folder = tmp_path / "posts"
    folder.mkdir()
    posts = write(folder / "a.txt", ["a b", "c"])
    expected = as_json("inspect", folder)
    for sweeps in (1, 2):
        train(folder, folder, topics=1, sweeps=sweeps, resume=True)
    assert counts(folder) == {("a", 0): 1, ("b", 0): 1, ("c", 0): 1}
    train(folder, folder / "run", topics=1, sweeps=1)
    train(folder, folder / "update", from_=folder / "run", sweeps=1)
    adlda("compare", folder, test=posts, topics=1, sweeps=1, out=folder / "compared")
    adlda("report", folder / "run", out=folder / "page.html")
    assert as_json("eval", folder / "run", folder) == as_json("eval", folder / "run", posts)
    assert as_json("inspect", folder) == expected and "warning" not in adlda("inspect", folder).stderr

    write(folder / "run/notes.txt", ["d"])
    assert "notes.txt is not read" in adlda("inspect", folder).stderr
    assert shell("adlda infer run . > mixes.jsonl; wc -l < mixes.jsonl", folder).stdout == "2\n"


def test_the_words_beside_an_array_do_not_replace_the_model(run, tmp_path):
    model = shutil.copy(run / "model.adlda", tmp_path / "m.words.txt")
    assert "would replace" in refusal("export", model, to="npy", out=tmp_path / "m.npy")
    assert model.read_bytes() == model_bytes(run)


def test_a_users_own_metrics_file_is_text(tmp_path):
    write(tmp_path / "metrics.jsonl", ['{"text": "a b"}'])
    assert as_json("inspect", tmp_path)["tokens"] == 2


@pytest.mark.parametrize("victim", ["model.adlda", "checkpoints/*"])
def test_no_other_output_replaces_a_model_or_a_checkpoint(run, held_out, tmp_path, victim):
    path = shutil.copy(next(run.glob(victim)), tmp_path / "victim")
    before = path.read_bytes()
    for words in (["infer", run, held_out], ["report", run], ["prepare", held_out], ["export", run, "--to", "counts"]):
        assert "would replace a" in refusal(*words, out=path)
    assert "would replace a" in refusal("train", held_out, topics=2, out=tmp_path / "run", doc_topics=path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("closed", ["2>&-", ">&- 2>&-", "<&- >&- 2>&-"])
def test_closed_standard_streams_leave_an_output_whole(run, tmp_path, closed):
    write(tmp_path / "new.txt", ["unknown words"] * 50)
    assert "warning" in shell(f"adlda infer {run} new.txt --out open.npy", tmp_path).stderr
    shell(f"adlda infer {run} new.txt --out closed.npy {closed}", tmp_path)
    assert (tmp_path / "closed.npy").read_bytes() == (tmp_path / "open.npy").read_bytes()
