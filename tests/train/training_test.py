import itertools
import math
import re
from collections import Counter
from pathlib import Path

import planted
import pytest
from programs import (
    BUILD,
    adlda,
    as_json,
    command,
    counts,
    execute,
    json_lines,
    metrics,
    model_bytes,
    top_words,
    train,
    write,
)

ALGORITHMS = ["gibbs", "batch-vb", "online-vb"]


def options_for(algorithm):
    return {"algorithm": algorithm} | ({"minibatch": 250} if algorithm == "online-vb" else {})


def test_the_defaults_recover_planted_topics(run):
    assert sorted(map(planted.theme_of, top_words(run))) == list(range(6))


@pytest.mark.parametrize("algorithm", ALGORITHMS[1:])
def test_variational_bayes_recovers_planted_topics(corpus, tmp_path, algorithm):
    # With topics to spare, since it cannot undo two themes that start in one topic.
    found = top_words(train(corpus, tmp_path, topics=12, **options_for(algorithm)), 5)
    assert set(map(planted.theme_of, found)) >= set(range(6))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_same_bytes_on_any_ranks_and_threads_and_after_resuming(corpus, held_out, tmp_path, algorithm):
    settings = {"topics": 10, "shards": 4, **options_for(algorithm)}
    expected = model_bytes(train(corpus, tmp_path / "plain", sweeps=40, threads=1, **settings))
    variants = [
        {"threads": 2, "eval_every": 3, "checkpoint_every": 7, "test": held_out},
        {"ranks": 2, "threads": 1, "merge": "dense"},
        {"ranks": 3, "threads": 1, "merge": "sparse"},
        {"ranks": 5, "threads": 2},
    ]
    for index, variant in enumerate(variants):
        assert model_bytes(train(corpus, tmp_path / str(index), sweeps=40, **settings, **variant)) == expected, variant

    resumed = train(corpus, tmp_path / "resumed", sweeps=20, ranks=2, resume=True, **settings)
    assert model_bytes(resumed) != expected
    assert model_bytes(train(corpus, resumed, sweeps=40, ranks=3, resume=True)) == expected
    assert [line["sweep"] for line in metrics(resumed)] == list(range(1, 41))
    assert model_bytes(train(corpus, tmp_path / "reseeded", sweeps=40, seed=2, **settings)) != expected


def test_metrics_have_a_line_for_each_sweep_and_scores_where_due(corpus, held_out, tmp_path):
    done = adlda("train", corpus, out=tmp_path, topics=6, sweeps=25, test=held_out, ranks=2)
    lines = metrics(tmp_path)
    assert all(line["sample_seconds"] > 0 and line["merge_seconds"] > 0 and line["merge_bytes"] > 0 for line in lines)
    assert [line["sweep"] for line in lines if "pmi" in line] == [10, 20, 25]
    assert lines[-1]["npmi"] == pytest.approx(as_json("eval", tmp_path, held_out)["npmi"])
    assert "tokens/s" in done.stderr and "left" in done.stderr and "2 ranks" in done.stderr
    progress = [line for line in done.stderr.splitlines() if "tokens/s" in line]
    assert all(re.match(r"\d\d:\d\d:\d\d sweep", line) and len(line) <= 80 for line in progress)
    assert "\r" not in done.stderr and "\033" not in done.stderr
    assert done.stdout.count("mean") == 1


def test_a_terminal_gets_a_live_line(corpus, tmp_path):
    line = " ".join(command("train", corpus, out=tmp_path, topics=6, sweeps=2000))
    assert "\033[K" in execute(["script", "-qec", line, "/dev/null"]).stdout


def test_the_likelihood_is_the_joint_of_words_and_assignments(corpus, tmp_path):
    alpha, beta, topics = 0.3, 0.02, 5
    mixes = tmp_path / "mixes.csv"
    run = train(corpus, tmp_path / "run", topics=topics, alpha=alpha, beta=beta, sweeps=12, doc_topics=mixes, ranks=2)
    lengths = [len(line.split()) for line in corpus.read_text().splitlines()]
    cells, total = counts(run), 0
    for length, row in zip(lengths, mixes.read_text().splitlines()[1:], strict=True):
        tokens = [round(float(share) * (length + topics * alpha) - alpha) for share in row.split(",")[1:]]
        total += sum(math.lgamma(n + alpha) - math.lgamma(alpha) for n in tokens)
        total -= math.lgamma(length + topics * alpha) - math.lgamma(topics * alpha)
    beta_sum = beta * len({word for word, _ in cells})
    total += sum(math.lgamma(n + beta) - math.lgamma(beta) for n in cells.values())
    for topic in range(topics):
        total -= math.lgamma(sum(n for (_, k), n in cells.items() if k == topic) + beta_sum) - math.lgamma(beta_sum)
    assert metrics(run)[-1]["log_likelihood_per_token"] == pytest.approx(total / sum(lengths), rel=1e-9)
    assert {topic["alpha"] for topic in as_json("topics", run)} == {alpha}


def test_the_model_holds_every_token_and_learned_priors(corpus, run):
    by_word = Counter()
    for (word, _), count in counts(run).items():
        by_word[word] += count
    assert by_word == Counter(corpus.read_text().split())
    topics = as_json("topics", run, words=1000)
    assert len({topic["alpha"] for topic in topics}) == 6
    assert sum(topic["share"] for topic in topics) == pytest.approx(1)
    for topic in topics:
        order = [(-entry["probability"], entry["word"].encode()) for entry in topic["words"]]
        assert order == sorted(order) and sum(key[0] for key in order) == pytest.approx(-1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("lines", "flags"),
    [
        (["a 1 b 2", "b 1 c 1"], {"topics": 3, "shards": 9, "ranks": 3}),
        (["a 1 b 2", "b 1 c 1"], {"topics": 1}),
        (["a 1"], {"topics": 65535}),
        (["a 1 b 1", "a 1000000 c 70000", "", "c 1 d 1"], {"topics": 20, "ranks": 2}),
        (["a 1 b 1", "", "c 3 d 1e-30", "e 2000000"], {"topics": 40, "alpha": 1e-300, "beta": 1e-300}),
        (["a 1 b 1", "c 3"], {"topics": 4, "alpha": 1e6, "beta": 1e6}),
    ],
)
def test_extreme_corpora_train_and_give_finite_numbers(tmp_path, algorithm, lines, flags):
    corpus = write(tmp_path / "corpus.plda", lines)
    run = train(corpus, tmp_path / "run", algorithm=algorithm, sweeps=10, **flags)
    last = metrics(run)[-1]
    assert all(math.isfinite(value) for value in last.values()) and last["log_likelihood_per_token"] < 1e-3
    assert all(math.isfinite(count) for count in counts(run).values())
    for method in ("gibbs", "variational"):
        mix = json_lines(adlda("infer", run, "-", stdin="a b c\n", method=method, min_share=0).stdout)[0]
        assert sum(share for _, share in mix["topics"]) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_update_keeps_topic_numbers_and_learns_a_new_theme(corpus, tmp_path, algorithm):
    old = train(corpus, tmp_path / "old", topics=9, alpha=0.1, sweeps=100, shards=1)
    before = model_bytes(old)
    news = write(tmp_path / "news.txt", planted.posts(700, themes=range(7), seed=5))
    settings = {"from_": old, "keep": 0.5, "shards": 3, **options_for(algorithm)}
    new = train(news, tmp_path / "new", sweeps=40, **settings)
    assert model_bytes(old) == before
    assert any("t6w0" in words for words in top_words(new))
    large = [topic["topic"] for topic in as_json("topics", old) if topic["share"] > 0.1]
    assert large and all(top_words(new)[topic][0][:2] == top_words(old)[topic][0][:2] for topic in large)
    tokens = [len(path.read_text().split()) for path in (corpus, news)]
    assert sum(counts(new).values()) == pytest.approx(0.5 * tokens[0] + tokens[1], rel=0.05)

    train(news, tmp_path / "resumed", sweeps=15, ranks=2, **settings)
    assert model_bytes(train(news, tmp_path / "resumed", sweeps=40, resume=True, **settings)) == model_bytes(new)


@pytest.mark.parametrize("algorithm", ALGORITHMS[1:])
def test_an_update_learns_alpha_from_a_tiny_one(corpus, tmp_path, algorithm):
    old = train(corpus, tmp_path / "old", topics=6, alpha=1e-8, sweeps=50)
    new = train(corpus, tmp_path / "new", from_=old, sweeps=5, **options_for(algorithm))
    assert all(1e-5 < topic["alpha"] < 1 for topic in as_json("topics", new))


def test_a_merge_method_that_does_nothing_gets_a_warning(corpus, tmp_path):
    for algorithm in ALGORITHMS:
        said = adlda(
            "train", corpus, out=tmp_path / algorithm, algorithm=algorithm, merge="dense", topics=2, sweeps=1
        ).stderr
        assert ("--merge dense has no effect" in said) == (algorithm != "gibbs")


def instruction_sets():
    """Those that the kernel says this processor has, the best last."""
    flags = set(Path("/proc/cpuinfo").read_text().split())
    needs = {"sse4": {"sse4_2", "aes"}, "avx2": {"avx2", "bmi2", "fma"}, "avx512": {"avx512vl", "avx512dq", "avx512bw"}}
    return ["portable", *(name for name, needed in needs.items() if needed <= flags)]


@pytest.mark.parametrize("simd", ["portable", "sse4", "avx2", "avx512"])
def test_an_instruction_set_works_if_the_processor_has_it_and_is_refused_if_not(corpus, tmp_path, simd):
    done = adlda("train", corpus, out=tmp_path, topics=6, sweeps=2, simd=simd, progress="lines", status=None)
    is_native = "-march=native" in (BUILD / "CMakeCache.txt").read_text()
    if simd not in instruction_sets():
        assert done.returncode == 2 and f"--simd {simd} is more than" in done.stderr
    elif is_native and simd not in ("portable", instruction_sets()[-1]):
        assert done.returncode == 2 and f"no kernels for --simd {simd}" in done.stderr
    else:
        assert done.returncode == 0 and f"shards, {simd}\n" in done.stderr.replace("shard,", "shards,")


def test_compare_tabulates_every_combination_and_resumes(corpus, held_out, tmp_path):
    settings = {
        "test": held_out,
        "topics": "3,6",
        "weightings": "tf,tfidf",
        "sweeps": 6,
        "out": tmp_path,
        "minibatch": 300,
    }
    runs = as_json("compare", corpus, ranks=2, **settings)
    assert [(r["topics"], r["algorithm"], r["weighting"]) for r in runs] == list(
        itertools.product([3, 6], ALGORITHMS, ["tf", "tfidf"])
    )
    scores = as_json("eval", tmp_path / runs[-1]["name"], held_out)
    assert all(runs[-1][key] == scores[key] for key in ("pmi", "pmi_median", "npmi", "perplexity", "diversity"))

    for path in (tmp_path / runs[-1]["name"]).glob("**/*.*"):
        path.unlink()
    again = as_json("compare", corpus, shards=2, **settings)
    assert again[:-1] == runs[:-1] and again[-1]["npmi"] == runs[-1]["npmi"]  # The same times: they were not redone.
    piped = adlda("compare", corpus, **settings | {"test": "-"}, stdin=held_out.read_text())
    assert "online-vb  tfidf" in piped.stdout
