"""A real docker build and compose run, on a private engine."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from programs import ROOT, execute, has_networking_topic, model_bytes, train, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="a Docker engine needs root")]
ENGINE = ROOT / "tests/rigs/docker_engine.sh"


@pytest.fixture(scope="module")
def docker():
    installs = re.findall(
        r"--no-install-recommends (.*?)(?:&&|\n(?=[A-Z]))", (ROOT / "docker/Dockerfile").read_text(), re.S
    )
    subprocess.run([ENGINE, "up", *sorted(set(" ".join(installs).split()) - {"\\"})], check=True)

    def shell(line, **variables):
        line = line.replace("compose", "compose -f docker/compose.yaml")
        return execute(
            ["bash", "-c", f'eval "$({ENGINE} env)"; docker {line} 2>&1'],
            cwd=ROOT,
            env=os.environ | variables,
            timeout=1200,
        ).stdout

    try:
        shell("compose build")
        yield shell
        shell("compose down --volumes")
    finally:
        subprocess.run([ENGINE, "down"], check=True)


def test_up_trains_on_the_quickstarts_corpus_and_prints_the_topics(docker):
    said = docker("compose up --exit-code-from head")
    assert "3 hosts" in said and "topic   share  words" in said and has_networking_topic(said)
    assert (
        docker('run --rm adlda sh -c \'id -u; find / -xdev -name "ssh_host*" -o -path "/keys/*" 2>/dev/null; true\'')
        == "1000\n"
    )
    assert "published" not in docker("compose config")
    notices = docker("run --rm adlda ls /usr/local/share/doc/adlda/notices").split()
    assert {"foldoc.txt", "python3-jieba.txt", "nlohmann-json3-dev.txt"} <= set(notices)


def test_stop_saves_and_up_resumes_to_the_bytes_of_one_process(docker, corpus, tmp_path):
    with tempfile.TemporaryDirectory() as folder:
        posts = Path(shutil.copy(corpus, folder))
        variables = {"CORPUS": str(posts), "RUN_NAME": "own", "OPTIONS": "--topics 8 --shards 4 --sweeps 16000"}
        docker("compose up --detach", **variables, WORKERS="3")
        wait_until(lambda: "tokens/s" in docker("compose logs head"))
        docker("compose stop")
        said = docker("compose logs head")
        assert "4 hosts" in said and "stopped on request" in said
        docker("compose up --detach", **variables, WORKERS="2")
        wait_until(lambda: "resuming after sweep" in docker("compose logs head"))
        docker("compose kill --signal SIGTERM")  # All at once, as Ctrl-C can.
        wait_until(lambda: "Up" not in docker("compose ps"))
        assert docker("compose logs head").count("stopped on request") == 2
        said = docker("compose up", **variables, WORKERS="1")
        assert "2 hosts" in said and "resuming after sweep" in said
        docker(f"compose cp head:/results/own {tmp_path}/copied", **variables)
    assert model_bytes(tmp_path / "copied") == model_bytes(
        train(corpus, tmp_path / "alone", topics=8, shards=4, sweeps=16000)
    )
