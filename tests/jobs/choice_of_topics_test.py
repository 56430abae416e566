import json
import statistics

import planted
import pytest
from programs import adlda, as_json, write


def recommended(themes, folder, **flags):
    corpus = write(folder / "posts.txt", planted.posts(150 * themes, range(themes)))
    table = adlda("compare", corpus, topics="5,10,20,40,80", algorithms="gibbs", out=folder / "out", **flags).stdout
    runs = json.loads((folder / "out/comparison.json").read_text())
    (best,) = (run for run in runs if run["recommended"])
    assert best["recommended"] == best["topics"]
    assert f"K = {best['topics']} is recommended: {best['reason']}" in table
    return best["topics"]


def test_compare_holds_text_out_and_recommends_the_planted_k(tmp_path):
    assert recommended(10, tmp_path) == 10
    sizes = [as_json("inspect", tmp_path / "out" / name)["documents"] for name in ("training.corpus", "test.corpus")]
    assert sizes == [1350, 150]


@pytest.mark.slow
@pytest.mark.parametrize("themes", [20, 40])
def test_most_seeds_recommend_a_larger_planted_k(themes, tmp_path_factory):
    """A corpus this small gets no split-merge moves, so a chain can leave several pairs of themes joined."""
    found = [recommended(themes, tmp_path_factory.mktemp("seed"), seed=seed) for seed in (1, 2, 3)]
    assert statistics.median(found) == themes
