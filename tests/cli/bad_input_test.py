import os
import re

import pytest
from programs import ADLDA, MPIRUN, adlda, command, execute, model_bytes, refusal, write

COMMANDS = [
    "inspect",
    "prepare",
    "train",
    "topics",
    "eval",
    "infer",
    "recommend",
    "compare",
    "report",
    "doctor",
    "export",
    "import",
]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    ("name", "contents", "expected"),
    [
        ("missing.txt", None, "missing.txt: no such file"),
        ("blank.txt", b"\n \n", "nothing to train on"),
        ("odd.plda", b"a 1\n" * 70_000 + b"b\n", "odd.plda:70001: the word 'b' has no count"),
        ("latin.txt", b"ok\ncaf\xe9\n", "latin.txt:2: the line is not valid UTF-8"),
        ("negative.plda", b"a -1\n", "negative.plda:1: '-1' is not a count"),
        ("infinite.vw", b"| a\n| a:inf\n", "infinite.vw:2: 'inf' is not a count"),
        ("nan.ldac", b"1 0:nan\n", "nan.ldac:1: 'nan' is not a count"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_corpus_gets_one_message_and_leaves_nothing(tmp_path, ranks, name, contents, expected):
    if contents is not None:
        (tmp_path / name).write_bytes(contents)
    assert expected in refusal("train", tmp_path / name, topics=2, out=tmp_path / "run", ranks=ranks)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("--topics 0", "from 1 to 65535"),
        ("--topics 65536", "from 1 to 65535"),
        ("--topics -3", "from 1 to 65535"),
        ("--topics 2.5", "whole number"),
        ("--topics 2 --alpha -0.1", "--alpha '-0.1'"),
        ("--topics 2 --beta nan", "--beta 'nan'"),
        ("--topcis 2", "did you mean --topics?"),
        ("--top 2", "did you mean --topics?"),
        ("--topics 2 --eval_every=3", "did you mean --eval-every?"),
        ("--topics 2 --topics 3", "twice"),
        ("--topics 2 --test --resume", "--test"),
        ("--topics 2 --test nowhere.txt", "nowhere.txt"),
        ("--topics 2 --doc-topics /nowhere/mixes", "/nowhere/mixes"),
        ("--topics 2 --algorithm online-vb --kappa 1.5", "--kappa '1.5'"),
        ("--topics 2 --algorithm online-vb --tau0 -1", "--tau0 '-1'"),
        ("--topics 2 --encoding klingon", "klingon"),
    ],
)
def test_bad_options_are_refused_before_training(corpus, tmp_path, ranks, words, expected):
    assert expected in refusal("train", corpus, *words.split(), out=tmp_path / "run", ranks=ranks)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("ranks", [1, 2])
def test_an_unusable_or_used_folder_is_refused(corpus, run, ranks):
    before = model_bytes(run)
    assert "already holds a run" in refusal("train", corpus, topics=2, out=run, ranks=ranks)
    assert model_bytes(run) == before
    assert "cannot" in refusal("train", corpus, topics=2, out=corpus / "run", ranks=ranks)
    assert "cannot write" in refusal("train", corpus, topics=2, out="/proc", ranks=ranks)


def test_a_word_past_the_limit_only_over_all_shards_is_refused(tmp_path):
    corpus = write(tmp_path / "a.plda", ["big 100000000 b 1"] * 22)
    assert "the word 'big' has 2200000000 tokens" in refusal(
        "train", corpus, topics=2, shards=4, ranks=2, out=tmp_path / "run"
    )


@pytest.mark.parametrize("algorithm", ["gibbs", "batch-vb", "online-vb"])
def test_a_document_past_the_limit_is_refused(tmp_path, algorithm):
    corpus = write(tmp_path / "a.plda", [" ".join(f"w{n} 100000000" for n in range(22))])
    assert "a document has 2200000000" in refusal("train", corpus, topics=2, algorithm=algorithm, out=tmp_path / "run")


def test_a_file_that_is_no_model_says_so(corpus, run, tmp_path):
    assert "is not an adlda model" in refusal("topics", corpus)
    assert "holds no model.adlda" in refusal("infer", tmp_path, corpus, ranks=2)
    later = bytearray(model_bytes(run))
    later[8] += 1
    (tmp_path / "later").write_bytes(later)
    assert "later version" in refusal("topics", tmp_path / "later")


def test_ranks_with_other_options_are_refused_by_name(corpus, tmp_path):
    first, second = (command("train", corpus, out=tmp_path, topics=topics) for topics in (2, 3))
    said = execute([*MPIRUN, "-np", 1, *first, ":", "-np", 1, *second], status=2).stderr
    assert "rank 1 on" in said and "--topics is '3' there and '2' on rank 0" in said


def test_weights_that_all_round_to_nothing_are_refused(tmp_path):
    corpus = write(tmp_path / "a.vw", ["| a:1e-9"])
    assert "rounded to 0" in refusal("train", corpus, topics=2, out=tmp_path / "run", ranks=2)


def test_ranks_with_other_builds_are_refused_by_name(corpus, tmp_path):
    build = adlda("--version").stdout.split()[-1].strip(")")
    other = tmp_path / "adlda"
    other.write_bytes(ADLDA.read_bytes().replace(build.encode(), b"0" * len(build)))
    other.chmod(0o755)
    for words in (["train", corpus, "--topics", 2, "--out", tmp_path / "run"], ["doctor"]):
        done = execute([*MPIRUN, "-np", 1, ADLDA, *words, ":", "-np", 1, other, *words], status=2)
        assert "rank 1 on" in done.stderr + done.stdout and "build 000000000000" in done.stderr + done.stdout


def test_another_mpis_launcher_is_refused(corpus, tmp_path):
    line = command("train", corpus, topics=2, out=tmp_path / "run")
    assert "not Open MPI's" in execute(line, status=2, env=os.environ | {"PMI_SIZE": "2", "PMI_RANK": "0"}).stderr


def test_what_needs_no_other_rank_runs_inside_a_slurm_step(corpus, run, monkeypatch):
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    for words in (["--version"], ["train", "--help"], ["topics", run]):
        assert not adlda(*words).stderr
    assert "warning: started by a launcher" in adlda("inspect", corpus).stderr
    assert "SLURM_STEP_NUM_TASKS=4" in refusal("doctor")


def test_threads_that_are_pinned_to_one_core_get_a_warning(corpus, tmp_path):
    line = [
        "taskset",
        "-c",
        min(os.sched_getaffinity(0)),
        *command("train", corpus, topics=2, sweeps=1, threads=2, out=tmp_path),
    ]
    assert "share" in execute(line).stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(name):
    assert f"adlda {name}" in adlda(name, "--help").stdout.split("Example:")[1]
    assert f"\n  {name} " in adlda("--help").stdout


def test_the_manual_page_and_completion_come_from_the_option_tables():
    page = execute(["man", "--warnings", "-l", "-"], input=adlda("--man-page").stdout)
    assert "--checkpoint-every" in page.stdout and not page.stderr
    ask = 'COMP_WORDS=(adlda train {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _adlda; echo "${{COMPREPLY[@]}}"'
    for typed, expected in [("--top", "--topics"), ("--algorithm o", "online-vb")]:
        assert execute(["bash"], input=adlda("--bash-completion").stdout + ask.format(typed)).stdout.split() == [
            expected
        ]


def test_infer_offers_no_flag_that_its_model_has_settled_but_still_takes_them(run):
    offered = adlda("infer", "--help-all").stdout
    assert "--stopwords" in offered and "--tokenizer" not in offered and "--dictionary" not in offered
    assert adlda("infer", run, "-", tokenizer="spaces", stdin="t0w1\n").stdout


def test_help_is_short_and_no_output_shows_an_options_marks():
    commands = re.findall(r"^  ([a-z]+)  ", adlda("--help").stdout, re.M)
    assert len(commands) == 18
    for name in commands:
        short, whole = (
            set(re.findall(r"^  (--[-\w]+)", adlda(name, f).stdout, re.M)) for f in ("--help", "--help-all")
        )
        assert len(short) < 20 and short <= whole
    said = adlda("doctor", threads=1000).stdout
    assert "--threads" in said and "\x02" not in said
    assert "More than 64 threads have not been measured" in said
    assert "A corpus of 60,000 short posts" in adlda("doctor", threads=4).stdout
