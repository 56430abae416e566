import json
import math
import random
import shutil

import pytest
from programs import adlda, json_lines, refusal, write


def random_mixes(path, count, topics, seed):
    generator, mixes = random.Random(seed), []
    for number in range(count):
        chosen = {int(topics * generator.random() ** 3) for _ in range(generator.choice([0, 1, 3, 8, 20]))}
        weights = {topic: generator.choice([1, generator.random() ** 4 + 1e-3]) for topic in chosen}
        total = sum(weights.values()) * generator.choice([1, 1.3])
        mixes.append({"id": f"m{number}", "topics": [[topic, weight / total] for topic, weight in weights.items()]})
    write(path, map(json.dumps, mixes))
    return {mix["id"]: dict(mix["topics"]) for mix in mixes}


def recommend(queries, candidates, **flags):
    return {
        row["id"]: row["matches"]
        for row in json_lines(adlda("recommend", for_=queries, from_=candidates, **flags).stdout)
    }


@pytest.mark.parametrize(("topics", "top"), [(5, 10), (100, 1), (1000, 10), (300, 5000)])
def test_the_result_is_that_of_a_brute_force_search(tmp_path, topics, top):
    queries = random_mixes(tmp_path / "queries", 60, topics, 1)
    candidates = random_mixes(tmp_path / "candidates", 17_000, topics, 2)  # More than two blocks.
    found = recommend(tmp_path / "queries", tmp_path / "candidates", top=top)
    assert list(found) == list(queries)
    for name, query in queries.items():
        parts = {
            other: {k: math.sqrt(p * query[k]) for k, p in mix.items() if k in query}
            for other, mix in candidates.items()
        }
        best = sorted((sum(part.values()) for part in parts.values() if part), reverse=True)[:top]
        assert [match["score"] for match in found[name]] == pytest.approx(best, abs=1e-8)
        assert len({match["id"] for match in found[name]}) == len(best)
        for match in found[name][:10]:
            part = parts[match["id"]]
            assert match["score"] == pytest.approx(sum(part.values()))
            assert [part[k] for k in match["topics"]] == pytest.approx(sorted(part.values(), reverse=True)[:3])


@pytest.mark.parametrize(("topics", "share"), [(1, 1), (3, 0.3), (700, 1 / 700), (700, 1), (2, 1e-300)])
def test_scores_closer_than_the_index_can_tell_are_ranked_rightly(tmp_path, topics, share):
    rising = [
        json.dumps({"id": n, "topics": [[k, share * (1 - 1e-6 * (20 - n))] for k in range(topics)]}) for n in range(21)
    ]
    found = recommend(write(tmp_path / "query", rising[-1:]), write(tmp_path / "candidates", rising), top=2)
    assert [match["id"] for match in found["20"]] == ["20", "19"]


def test_each_of_many_queries_gets_its_own_answer(tmp_path):
    mixes = write(tmp_path / "mixes", [json.dumps({"id": n, "topics": [[n // 2, 1]]}) for n in range(2500)])
    found = recommend(mixes, mixes, threads=2)
    assert [[match["id"] for match in row] for row in found.values()] == [[str(n ^ 1)] for n in range(2500)]


def test_own_ids_and_seen_pairs_are_left_out(tmp_path):
    mixes = write(tmp_path / "a", [json.dumps({"id": name, "topics": [[0, 1]]}) for name in "abcd"])

    def for_a(candidates, **flags):
        return "".join(match["id"] for match in recommend(mixes, candidates, **flags)["a"])

    assert for_a(mixes) == for_a(shutil.copy(mixes, tmp_path / "copy")) == "bcd"
    assert for_a(write(tmp_path / "fewer", mixes.read_text().splitlines()[:2])) == "ab"
    earlier = adlda("recommend", for_=mixes, from_=mixes, top=1).stdout
    for seen in ["a\tb", "Seen\nuser,post\na,b,2024", '"a";"b"', "a b", earlier]:
        assert for_a(mixes, top=2, exclude=write(tmp_path / "seen", [seen])) == "cd"
    assert "seen:1" in refusal("recommend", for_=mixes, from_=write(tmp_path / "seen", ["id,topic_0"]))
