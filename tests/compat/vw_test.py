import csv
import subprocess

import numpy as np
import pytest
from programs import BUILD, DATA, MPIRUN, adlda, execute, next_line

SAMPLES = DATA / "samples"
COMMON = "--lda 3 -b 6 --lda_D 20 --math-mode 1"


def vw(line, status=0, stdin=""):
    return execute([BUILD / "compat/vw", *line.split()], status, cwd=SAMPLES, input=stdin)


def check_predictions(path, sample):
    for ours, theirs in zip(path.read_text().splitlines(), (SAMPLES / sample).read_text().splitlines(), strict=True):
        expected = (f"0.1 0.1 0.1{theirs}" if theirs.startswith(" ") else theirs).split()  # VW omits an empty batch's.
        assert ours.split()[3:] == expected[3:]
        assert list(map(float, ours.split()[:3])) == pytest.approx(list(map(float, expected[:3])), abs=1e-3)


def check_model(path, sample):
    assert np.loadtxt(path, skiprows=10) == pytest.approx(np.loadtxt(SAMPLES / sample, skiprows=10), abs=1e-3)


def test_one_pass_and_a_frozen_model_match_vws(tmp_path):
    out = tmp_path / "out"
    vw(f"{COMMON} --minibatch 4 -d vw_train.txt -p {out} --readable_model {tmp_path}/readable -f {tmp_path}/vw.bin")
    check_predictions(out, "vw_train.pred")
    check_model(tmp_path / "readable", "vw_train.readable")
    adlda("import", SAMPLES / "vw_train.readable", from_="vw", out=tmp_path / "imported")
    for start in (
        f"{tmp_path}/vw.bin -t -l 0",
        f"{tmp_path}/vw.bin -t",
        "vw_train.readable -t",
        f"{tmp_path}/imported -t",
    ):
        vw(f"-i {start} --math-mode 1 --quiet -d vw_train.txt -p {out}")
        check_predictions(out, "vw_frozen.pred")


def test_several_passes_match_vws(tmp_path):
    flags = "--minibatch 4 --lda_alpha 0.2 --lda_rho 0.05 --initial_t 1 --power_t 0.7 --passes 10 -c -k --quiet"
    vw(f"{COMMON} {flags} -d vw_train.txt -p {tmp_path}/out --readable_model {tmp_path}/readable")
    check_predictions(tmp_path / "out", "vw_passes.pred")
    check_model(tmp_path / "readable", "vw_passes.readable")


def test_odd_lines_are_read_as_vw_reads_them_but_with_warnings(tmp_path):
    said = vw(f"{COMMON} --quiet -d vw_edge.txt -p {tmp_path}/out").stderr
    check_predictions(tmp_path / "out", "vw_edge.pred")
    assert "without '|'" in said and "cut short" in said


def test_the_last_short_minibatch_is_written():
    assert vw(f"{COMMON} --minibatch 8 -d vw_train.txt -p /dev/stdout").stdout.count("\n") == 20


def test_flags_of_everyday_scripts_are_taken():
    assert vw(f"{COMMON} -ck -P 10 --no_stdin -d vw_train.txt -p stdout").stdout.count("\n") == 20
    assert "cache files are not read" in vw("-i vw_train.readable -t --cache_file c -p stdout", status=1).stderr


@pytest.mark.parametrize(
    ("column", "flags"),
    [("b6", "-b 6"), ("b18", "-b18"), ("b18_hash_all", "--hash all"), ("b18_hash_seed_1", "--hash_seed 1")],
)
def test_names_land_in_vws_rows(column, flags):
    """With one topic and a step of 1, a row holds just its features' values, and each name gets a value of its own."""
    names = list(csv.DictReader((SAMPLES / "vw_hash.tsv").read_text().splitlines(), delimiter="\t"))
    example = " ".join(f"|{name['namespace']} {name['name']}:{index + 1}" for index, name in enumerate(names))
    model = vw(f"--lda 1 --lda_D 1 -l 1 {flags} --readable_model /dev/stdout", stdin=example).stdout
    rows = np.loadtxt(model.splitlines()[10:])[:, 1] - 0.1
    expected = np.bincount([int(name[column]) for name in names], np.arange(len(names)) + 1, len(rows))
    assert np.abs(rows - expected).max() < 1e-3


def test_flags_that_vws_lda_takes_are_honoured_or_noted(tmp_path):
    flags = f"{COMMON} --lda 3 --minibatch 4 --save_resume --predict_only_model --noconstant -d vw_train.txt"
    said = vw(f"{flags} -p {tmp_path}/out --invert_hash {tmp_path}/inverted").stderr
    check_predictions(tmp_path / "out", "vw_train.pred")
    check_model(tmp_path / "inverted", "vw_train.readable")
    assert "--noconstant changes nothing" in said
    assert "twice" in vw("--lda 3 --lda 4", status=1).stderr

    assert vw(f"{flags} --examples 7 --passes 3 -c -p stdout --save_per_pass -f {tmp_path}/m").stdout.count("\n") == 21
    first, _, last = ((tmp_path / f"m.{n}").read_bytes() for n in range(3))
    assert first != last == (tmp_path / "m").read_bytes()
    vw(f"-i {tmp_path}/m -f {tmp_path}/m -d vw_train.txt")
    assert (tmp_path / "m").read_bytes() != last


def test_a_pipe_is_answered_as_it_comes_and_before_a_bad_line():
    line = [BUILD / "compat/vw", *COMMON.split(), "-p", "/dev/stdout"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as service:
        for tag in "ab":
            print(f"'{tag} | word", file=service.stdin, flush=True)
            assert next_line(service.stdout).split()[-1] == tag
    assert vw(f"{COMMON} --minibatch 8 -p stdout", status=1, stdin="| a\n| b\n| a:-1\n").stdout.count("\n") == 2


def test_under_mpirun_each_process_does_its_own_part(tmp_path):
    for rank in (0, 1):
        (tmp_path / f"vw{rank}").write_text("| a\n" * (rank + 1))
        (tmp_path / f"plda{rank}").write_text(f"word{rank} 1\n")
    script = f"""R=$OMPI_COMM_WORLD_RANK; PATH={BUILD}/compat; vw {COMMON} -d vw$R -p out$R &&
        lda plda$R --num_topics 2 --acc 1 --model_file model$R &&
        infer --model_file model$R --inference_data_file plda$R --inference_result_file mixes$R --acc 1"""
    execute([*MPIRUN, "-np", 2, "sh", "-c", script], cwd=tmp_path)
    for rank in (0, 1):
        assert (tmp_path / f"out{rank}").read_text().count("\n") == rank + 1
        assert (tmp_path / f"model{rank}").read_text().startswith(f"word{rank}")
        assert sum(map(float, (tmp_path / f"mixes{rank}").read_text().split())) == pytest.approx(1)


def test_what_it_cannot_do_is_refused_by_name(tmp_path):
    assert "'--oaa' is not a flag" in vw("--lda 3 --oaa 3", status=1).stderr
    assert "'-q' is not a flag" in vw("--lda 3 -q ab", status=1).stderr
    assert "standard input:2: '-1' is not a weight" in vw("--lda 3", status=1, stdin="| a\n| a:-1\n").stderr
    assert "--lda is 4 here and 3" in vw("--lda 4 -i vw_train.readable", status=1).stderr
    (tmp_path / "binary").write_bytes(b"\x07\0\0\x009.10.0\0")
    assert "--readable_model" in vw(f"-i {tmp_path}/binary", status=1).stderr
