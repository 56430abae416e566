"""The examples run as they are printed."""

import sys

import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel
from manual import examples, write_tables
from programs import execute, top_words, train

from adlda import LDA

MANUAL = examples("docs/python.md")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write_tables(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def stored():
    model = LDA(5, tokenizer="weibo", max_iter=20).fit(pd.read_csv("posts.csv"))
    model.save("posts.adlda")
    return model


def test_the_readmes_example(folder):
    exec(examples("README.md")["adlda"], names := {})
    assert (
        "李兰娟" in names["model"].vocabulary_
        and len(top_words(folder / "posts.adlda")) == len(names["model"].topics()) > 2
    )


def test_the_manuals_examples_one_after_the_other(folder):
    names = {}
    for heading, code in MANUAL.items():
        if heading == "From the cluster and back":
            preparing, code = code.split("# Once")
            exec(preparing, names)
            train(folder / "posts.corpus", folder / "run", topics=100, sweeps=5, ranks=2)
            code = "#" + code
        if heading != "Spark":
            exec(code, names)
    assert np.allclose(names["shares"].sum(axis=1), 1) and len(names["shown"]) == 10 * 40
    assert names["trained"].tokenizer == "weibo" and (folder / "topics.html").exists()


@pytest.mark.slow
def test_spark(stored, monkeypatch):
    execute([sys.executable, "-m", "pip", "install", "--quiet", "pyspark>=4,<5"], timeout=900)
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "--master local[2] --conf spark.ui.enabled=false pyspark-shell")
    posts = pd.read_csv("posts.csv")
    posts.to_parquet("posts.parquet")
    execute([sys.executable, "-c", MANUAL["Spark"]])
    found = pd.read_parquet("topics.parquet").sort_values("id")
    assert np.array_equal(np.vstack(found["topics"]), stored.transform(posts))


def test_a_notebook_shows_the_bar_the_topics_and_the_report(stored, monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    kernel, client = start_new_kernel()
    outputs = []
    try:
        for cell in ("import adlda; adlda.LDA(2, verbose=1).fit(['a b', 'c d'])", "adlda.load('posts.adlda').report()"):
            client.execute_interactive(
                cell, timeout=120, output_hook=lambda message: outputs.append(message["content"])
            )
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    table, report = (output["data"]["text/html"] for output in outputs if "data" in output)
    assert "<th>words</th>" in table and report.startswith("<iframe")
    assert any("\rfit: 100%" in output.get("text", "") for output in outputs)
