"""Running the built programs as users do."""

import json
import os
import select
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ADLDA_BUILD", ROOT / "build"))
ADLDA = BUILD / "adlda"
DATA = ROOT / "tests/data"
HAS_ARROW = "Parquet_DIR:PATH=/" in (BUILD / "CMakeCache.txt").read_text()
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1"]
# Spares a fifth of a second at each start, in which Open MPI looks for network cards, and a second after an error.
os.environ.update(OMPI_MCA_pml="ob1", OMPI_MCA_odls_base_sigkill_timeout="0")


def command(*words, ranks=1, program=None, **flags):
    """Keyword arguments become flags: eval_every=1, resume=True."""
    line = [*(MPIRUN + ["-np", ranks] if ranks > 1 else []), program or ADLDA, *words]
    for name, value in flags.items():
        line += ["--" + name.strip("_").replace("_", "-")] + ([] if value is True else [value])
    return [str(word) for word in line]


def execute(line, status=0, timeout=300, **settings):
    settings.setdefault("input", "")
    done = subprocess.run(
        list(map(str, line)), capture_output=True, text=True, errors="replace", timeout=timeout, **settings
    )
    assert status is None or done.returncode == status, f"{line}\n{done.stdout[-2000:]}\n{done.stderr[-4000:]}"
    return done


def adlda(*words, status=0, stdin="", **flags):
    return execute(command(*words, **flags), status, input=stdin)


def as_json(*words, **flags):
    return json.loads(adlda(*words, json=True, **flags).stdout)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def tokenized(*words, **flags):
    return [line.split(" ") if line else [] for line in adlda("tokenize", *words, **flags).stdout.split("\n")[:-1]]


def refusal(*words, **flags):
    """The one message of a command that must end with status 2."""
    done = adlda(*words, status=2, **flags)
    messages = [line for line in done.stderr.split("\n") if line.startswith("adlda: ") and "warning" not in line]
    assert len(messages) == 1 and not done.stdout, done.stderr
    return messages[0]


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def train(corpus, out, **flags):
    adlda("train", corpus, out=out, **flags)
    return out


def model_bytes(run):
    return (run / "model.adlda").read_bytes()


def metrics(run):
    return json_lines((run / "metrics.jsonl").read_text())


def sweeps_logged(run):
    path = run / "metrics.jsonl"
    return path.read_text().count("\n") if path.exists() else 0


def checkpoints(run):
    return sorted((run / "checkpoints").glob("*.checkpoint"))


def counts(model):
    rows = adlda("export", model, to="counts", out="-").stdout.split("\n")[:-1]
    return {(word, int(topic)): float(count) for word, topic, count in (row.split("\t") for row in rows)}


def top_words(model, words=10):
    return [[entry["word"] for entry in topic["words"]] for topic in as_json("topics", model, words=words)]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.002)
    return result


def next_line(stream):
    assert select.select([stream], [], [], 30)[0], "no answer came"
    return stream.readline()


def children(pid):
    return [
        int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]


def has_networking_topic(printed):
    """Whether one line has both words. They lead one of FOLDOC's plainest topics, and pass the quickstart's filters."""
    return any({"network", "protocol"} <= set(line.split()) for line in printed.splitlines())


def preload(monkeypatch, **variables):
    """Programs that start from now on have the faults of tests/support/faults.cpp that the variables ask for."""
    monkeypatch.setenv("LD_PRELOAD", str(BUILD / "tests/libfaults.so"))
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))


def frames_of(path):
    """Those of a stored file, by the layout that docs/files.md gives."""
    rest, frames = path.read_bytes()[12:], []
    while rest:
        size = int.from_bytes(rest[:8], "little")
        frames.append(rest[16 : 16 + size])
        rest = rest[16 + size :]
    return frames
