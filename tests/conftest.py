import os
import signal
import subprocess
import sys

import planted
import pytest
from programs import BUILD, HAS_ARROW, command, train, write

# The Python package as the build leaves it, for the tests and the processes that they start.
sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = str(BUILD / "python")
# A shell's background job ignores Ctrl-C, and so would the tests and those processes.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Under nohup they would ignore SIGHUP too. A handler still shields the tests, but a new program does not inherit it.
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.fixture
def with_arrow(monkeypatch):
    if not HAS_ARROW:
        monkeypatch.setattr("programs.ADLDA", BUILD / "tests/adlda_with_arrow")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """Short posts, a few long documents and an empty one."""
    lines = planted.posts(1500) + [""] + planted.posts(12, length=(200, 400), seed=2)
    return write(tmp_path_factory.mktemp("corpus") / "posts.txt", lines)


@pytest.fixture(scope="session")
def held_out(tmp_path_factory):
    return write(tmp_path_factory.mktemp("held-out") / "test.txt", [*planted.posts(200, seed=3), "", "unseen t0w0"])


@pytest.fixture(scope="session")
def run(corpus, held_out, tmp_path_factory):
    """A finished run with the defaults. Tests must not change it."""
    return train(corpus, tmp_path_factory.mktemp("trained") / "run", topics=6, test=held_out, shards=2)


@pytest.fixture
def start():
    """Starts commands in the background, and ends those that a failing test leaves."""
    jobs = []

    def starter(*words, stdin=subprocess.DEVNULL, **flags):
        jobs.append(
            subprocess.Popen(
                command(*words, **flags),
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
            )
        )
        return jobs[-1]

    yield starter
    for job in jobs:
        job.terminate()
        job.send_signal(signal.SIGCONT)
        job.wait()
        job.stderr.close()
