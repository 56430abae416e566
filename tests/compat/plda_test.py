import re

import numpy as np
import pytest
from programs import BUILD, DATA, command, execute

SAMPLES = DATA / "samples"
PRIORS = "--alpha 0.1 --beta 0.01"
PLDA = f"--num_topics 3 {PRIORS} --training_data_file plda_train.txt --total_iterations 50 --compute_likelihood true"
OMPI = (
    "--num_topics=3 --training_data_file=plda_train.txt --burn_in_iterations=20 --accumulating_iterations=30 "
    "--compute_loglikelihood=true"
)


def drop_in(name, line, ranks=1, status=0):
    return execute(command(*line.split(), program=BUILD / "compat" / name, ranks=ranks), status, cwd=SAMPLES)


def rows(path):
    return {
        word: [float(n) for n in numbers.split(" ")]
        for word, numbers in (line.split("\t") for line in path.read_text().splitlines())
    }


def check_like_sample(model, sample):
    ours, theirs = rows(model), rows(SAMPLES / f"{sample}.model")
    assert [(word, len(row)) for word, row in ours.items()] == [(word, len(row)) for word, row in theirs.items()]
    assert list(map(sum, ours.values())) == pytest.approx(list(map(sum, theirs.values())), rel=1e-4)


@pytest.mark.parametrize(
    ("name", "line", "sample"),
    [
        ("lda", PLDA + " --burn_in_iterations 20", "plda_lda"),
        ("mpi_lda", PLDA, "plda_mpi"),
        ("lda", OMPI, "ompi_lda"),
        ("mpi_lda", OMPI, "ompi_mpi"),
    ],
)
def test_the_old_command_lines_give_the_old_outputs(tmp_path, name, line, sample):
    done = drop_in(name, f"{line} --model_file {tmp_path}/model", ranks=2 if name == "mpi_lda" else 1)
    check_like_sample(tmp_path / "model", sample)
    assert name == "lda" or "." not in (tmp_path / "model").read_text()

    def layout(text):
        return re.sub(r"-[\d.]+", "X", text.replace("Training data loaded", "").replace("\n\n", "\n").strip())

    theirs = (SAMPLES / f"{sample}.stdout").read_text()
    assert layout(done.stdout) == layout(theirs)
    assert float(done.stdout.split()[-1]) == pytest.approx(float(theirs.split()[-1]), rel=0.15)


def test_lda_averages_the_sweeps_after_the_burn_in(tmp_path):
    def model(burn_in, total):
        line = "plda_train.txt --num_t 3 --alpha 5 --beta 5"  # A bare file and prefixes, as ompi-lda takes them.
        drop_in("lda", f"{line} --burn {burn_in} --acc {total - burn_in} --model_file {tmp_path}/model")
        return np.array(list(rows(tmp_path / "model").values()))

    assert (model(4, 5) != model(5, 6)).any()
    assert model(4, 6) == pytest.approx((model(4, 5) + model(5, 6)) / 2)


def test_odd_lines_are_read_as_plda_reads_them_but_with_warnings(tmp_path):
    line = f"--num_topics 2 {PRIORS} --training_data_file plda_edge.txt --burn_in_iterations 0 --total_iterations 1"
    said = drop_in("lda", f"{line} --model_file {tmp_path}/model").stderr
    check_like_sample(tmp_path / "model", "plda_edge")
    assert all(cause in said for cause in ("skipped", "cut short", "negative count", "2.7"))


def test_any_encoding_passes_through(tmp_path):
    (tmp_path / "gbk").write_bytes("足球 2".encode("gbk"))
    drop_in("lda", f"{tmp_path}/gbk --num_topics 2 --acc 1 --model_file {tmp_path}/model")
    assert (tmp_path / "model").read_bytes().startswith("足球\t".encode("gbk"))


def test_infer_writes_the_rows_that_plda_does(tmp_path):
    line = f"{PRIORS} --model_file plda_lda.model --inference_data_file plda_test.txt"
    line += " --burn_in_iterations 10 --total_iterations 40"
    done = drop_in("infer", f"{line} --inference_result_file {tmp_path}/out")
    ours, theirs = np.loadtxt(tmp_path / "out", delimiter=" "), np.loadtxt(SAMPLES / "plda_infer.out")
    assert ours.shape == theirs.shape and ours.sum(axis=1) == pytest.approx(theirs.sum(axis=1), rel=1e-4)
    assert list(ours.argmax(axis=1)) == list(theirs.argmax(axis=1))
    assert "2 lines skipped" in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "change",
    [
        "--alpha=0",
        "--num_topics=1",
        "--training_data_file=missing",
        "--training_data_file=/dev/null",
        "--model_file=/nowhere/model",
        "--nonsense=1",
    ],
)
def test_failures_do_not_exit_with_0(tmp_path, change):
    assert drop_in("lda", f"{OMPI} --model_file={tmp_path}/model {change}", status=255).stderr.startswith("lda: ")
    assert not list(tmp_path.iterdir())
