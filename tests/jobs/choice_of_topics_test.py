import json

import planted
import pytest
from programs import adlda, as_json, write


@pytest.mark.parametrize("themes", [10, *(pytest.param(themes, marks=pytest.mark.slow) for themes in (20, 40))])
def test_compare_holds_text_out_and_recommends_the_planted_k(themes, tmp_path):
    corpus = write(tmp_path / "posts.txt", planted.posts(150 * themes, range(themes)))
    flags = {"topics": "5,10,20,40,80", "algorithms": "gibbs", "out": tmp_path / "out"}
    table = adlda("compare", corpus, **flags).stdout
    runs = json.loads((tmp_path / "out/comparison.json").read_text())
    (best,) = (run for run in runs if run["recommended"])
    assert best["recommended"] == best["topics"] == themes
    assert f"K = {themes} is recommended: {best['reason']}" in table
    sizes = [as_json("inspect", tmp_path / "out" / name)["documents"] for name in ("training.corpus", "test.corpus")]
    assert sizes == [135 * themes, 15 * themes]
