import random
import re
import resource

import pytest
from programs import command, execute, refusal, train, write

pytestmark = pytest.mark.memory


def estimate(said):
    return float(re.search(r"needs about ([\d.]+) MB", said)[1]) * 1e6


def capped(line, limit, status=0):
    return execute(line, status, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))


def test_a_run_that_cannot_fit_is_refused(tmp_path):
    corpus = write(tmp_path / "huge.plda", [f"w{i} 100000000" for i in range(50_000)])
    assert "training needs about" in refusal("train", corpus, topics=2, out=tmp_path / "run")


def test_a_small_run_speaks_of_hosts_and_memory_only_if_asked(corpus, tmp_path):
    for name, flags in [("plain", {}), ("whole", {"progress": "lines"})]:
        said = execute(command("train", corpus, topics=2, sweeps=1, out=tmp_path / name, **flags)).stderr
        assert ("1 host" in said) == ("shard" in said) == ("more memory" in said) == bool(flags)


def test_the_estimate_covers_evaluation(corpus, tmp_path):
    def measure(topics):
        line = command(
            "train", corpus, topics=topics, sweeps=10, threads=1, progress="lines", out=tmp_path / str(topics)
        )
        said = execute(["time", "-f", "%M", *line]).stderr
        return estimate(said), 1024 * int(said.split()[-1])

    (_, least), (claimed, peak) = measure(2), measure(65535)
    assert 0.8 < claimed / (peak - least) < 2


def test_a_limit_on_each_process_is_not_held_against_their_sum(tmp_path):
    corpus = write(tmp_path / "a.txt", [f"a w{n}" for n in range(1000)])
    settings = {"topics": 40_000, "algorithm": "batch-vb", "alpha": 1, "beta": 1, "sweeps": 1, "threads": 1}
    said = capped(command("train", corpus, out=tmp_path / "run", ranks=3, **settings), 1_700_000_000).stderr
    assert 3 * estimate(said) > 1_700_000_000 and "ulimit -v" in said

    line = command("train", corpus, out=tmp_path / "tight", **settings)
    assert "--no-memory-check" in capped(line, 500_000_000, status=2).stderr
    assert "out of memory" in capped([*line, "--no-memory-check"], 500_000_000, status=1).stderr


def test_the_estimate_covers_an_update_of_a_variational_model(tmp_path):
    generator = random.Random(1)
    old, new = (
        write(tmp_path / name, [" ".join(f"w{generator.randrange(20_000)}" for _ in range(15)) for _ in range(1000)])
        for name in ("old.txt", "new.txt")
    )
    earlier = train(old, tmp_path / "old", topics=400, algorithm="online-vb", sweeps=1, threads=1)
    line = command("train", new, from_=earlier, sweeps=1, threads=1, out=tmp_path / "new", progress="lines")
    limit = 8_000_000_000
    said = capped(["time", "-f", "%M", *line], limit).stderr
    tight = 400_000_000
    held = tight - 1e6 * float(re.search(r"has ([\d.]+) MB available", capped([*line, "--resume"], tight, 2).stderr)[1])
    assert 0.9 < (held + estimate(said)) / (1024 * int(said.split()[-1])) < 1.6


def test_trends_refuses_at_its_limit(tmp_path):
    model = train(write(tmp_path / "a.txt", ["a"]), tmp_path / "run", topics=10_000, sweeps=1)
    hours = write(tmp_path / "a.tsv", ["date\ttext", *(f"{1_500_000_000 + 3600 * n}\t" for n in range(60_000))])
    line = command("trends", model, hours, time_column="date", period="hour", threads=2)
    assert "past the limit" in capped(line, 1_200_000_000, status=2).stderr
