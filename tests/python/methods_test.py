"""Each method beside its command."""

import numpy as np
import pandas as pd
import planted
import programs
import pytest
from programs import as_json, model_bytes, train, write

from adlda import LDA, load


@pytest.fixture(scope="module")
def file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("python") / "model.adlda"
    model.save(path)
    return path


def test_topics_and_scores_are_the_commands(model, file, posts, held_out, tmp_path):
    table, listed = model.topics(words=4), as_json("topics", file, words=4)
    assert list(table.columns) == ["topic", "name", "share", "npmi", "words"]
    assert table.drop(columns="npmi").to_numpy().tolist() == [
        [topic["topic"], topic["name"], topic["share"], [entry["word"] for entry in topic["words"]]] for topic in listed
    ]
    on_training = as_json("eval", file, write(tmp_path / "posts.txt", posts))
    assert list(table["npmi"]) == pytest.approx([topic["npmi"] for topic in on_training["topics"]])
    assert load(file).topics()["npmi"].isna().all()

    scores, printed = model.evaluate(held_out.read_text().splitlines()), as_json("eval", file, held_out)
    assert [scores.pmi, scores.npmi, scores.perplexity] == [printed[key] for key in ("pmi", "npmi", "perplexity")]
    assert scores.topics.to_dict("records") == printed["topics"]


def test_an_edit_is_the_commands_and_leaves_the_model_as_it_was(model, file, saved, tmp_path):
    edited = model.edit(name={np.int64(1): "<b>足球"}, merge=[(1, 2)], hide=np.array([4]))
    programs.adlda("edit", file, name="1=<b>足球", merge="1,2", hide=4, out=tmp_path / "edited")
    assert saved(edited) == (tmp_path / "edited").read_bytes() and saved(model) == file.read_bytes()
    assert list(edited.topics().index) == [0, 1, 3, 5] and edited.topics().loc[1, "name"] == "<b>足球"
    assert "&lt;b&gt;足球" in edited._repr_mimebundle_()["text/html"]
    assert list(edited.edit(show=[4]).topics().index) == [0, 1, 3, 4, 5]


def test_an_update_is_the_commands_and_its_diff_shows_the_new_topic(model, file, saved, tmp_path):
    news = planted.posts(1000, seed=5) + planted.posts(150, [9])
    newer = model.update(news, new_topics=3)
    flags = {"from_": file, "new_topics": 3, "sweeps": 60, "shards": 2}
    run = train(write(tmp_path / "news.txt", news), tmp_path / "run", **flags)
    assert saved(newer) == model_bytes(run) and saved(model) == file.read_bytes()
    changes = model.diff(newer)
    assert changes.to_dict("records") == as_json("diff", file, run)
    assert planted.theme_of(changes.query("status == 'new'")["words_after"].iloc[0]) == 9
    assert newer.transform(news).shape[1] == len(newer.get_feature_names_out()) == len(changes) > 6
    assert "t9w0" in newer.vocabulary_ and "t9w0" not in model.vocabulary_


@pytest.mark.parametrize(
    "times",
    [
        lambda days: days,
        lambda days: pd.to_datetime(days) + pd.Timedelta(nanoseconds=1),
        lambda days: pd.to_datetime(days).dt.date,
        lambda days: pd.to_datetime(days).dt.tz_localize("Asia/Shanghai"),
        lambda days: (pd.to_datetime(days) - pd.Timestamp(0)).dt.total_seconds(),
    ],
    ids=["text", "datetime", "date", "zone", "Unix"],
)
def test_trends_are_the_commands_however_times_are_held(times, model, file, tmp_path):
    table = pd.DataFrame(planted.dated_posts(), columns=["date", "text"])
    table.to_csv(tmp_path / "posts.csv")
    printed = as_json("trends", file, tmp_path / "posts.csv", time_column="date")
    undated = table.assign(date=times(table["date"])).reindex(range(len(table) + 1))
    trends = model.trends(undated, "date")
    assert list(trends.shares.index.strftime("%F")) == printed["periods"]
    assert (
        np.allclose(trends.shares, printed["shares"], rtol=1e-6, atol=0)
        and list(trends.documents) == printed["documents"]
    )
    assert planted.theme_of(trends.bursts["name"][0].split()) == 2
    assert trends.bursts["period"][0] == pd.Timestamp("2020-02-14")


def test_recommendations_are_the_commands_with_the_users_own_ids(model, file, tmp_path):
    history = pd.DataFrame({"user": np.arange(60) % 7 + 100, "text": planted.posts(60, seed=4)})
    offered = pd.DataFrame({"text": planted.posts(300, seed=5)}, index=pd.Index(range(900, 600, -1), name="id"))
    history.to_csv(tmp_path / "for.csv")
    offered.to_csv(tmp_path / "from.csv")
    flags = {"for_": tmp_path / "for.csv", "from_": tmp_path / "from.csv", "group_for_by": "user", "top": 3}
    lines = programs.json_lines(programs.adlda("recommend", file, **flags).stdout)
    found = model.recommend(history, offered, group_for_by="user", top=3)
    assert found.to_numpy().tolist() == [
        [int(line["id"]), int(match["id"]), rank, pytest.approx(match["score"], 1e-5), match["topics"], match["words"]]
        for line in lines
        for rank, match in enumerate(line["matches"], 1)
    ]
    later = model.recommend(history, tmp_path / "from.csv", group_for_by="user", top=3, exclude=found)
    assert len(later) == len(found) and later.astype({"id": int}).merge(found, on=["query", "id"]).empty
    quality = model.recommend(history, offered, group_for_by="user", top=3, truth=found).set_index("topic_weight")
    assert quality["recall"][0.15] == 1 > quality["recall"][1]


def test_no_post_is_recommended_for_itself(model, posts):
    some = posts[:50]
    assert not model.recommend(some, some, top=1).eval("query == id").any()
    assert model.recommend(some, list(some), top=1).eval("query == id").all()


def test_typical_documents_have_most_of_their_topic(model, posts):
    texts = pd.Series(posts, index=[f"p{row}" for row in range(len(posts))])
    typical = model.typical(texts, top=2)
    shares = pd.DataFrame(model.transform(texts), index=texts.index)
    assert list(typical["topic"]) == sorted([*range(6)] * 2) and list(typical["text"]) == list(texts[typical["id"]])
    assert list(typical["share"][::2]) == list(shares.max())


def test_tokens_are_the_commands(tmp_path):
    texts = ["@某人 今天的足球比赛很精彩 http://t.cn/abc", "", "銀行利率 Rising"]
    model = LDA(2, tokenizer="weibo").fit(texts)
    model.save(tmp_path / "model")
    assert model.tokenize(texts) == programs.tokenized(write(tmp_path / "posts", texts), model=tmp_path / "model")
    assert model.tokenize(texts)[2] == ["银行", "利率", "rising"]


def test_trends_grow_by_a_day_and_a_report_draws_on_them(tmp_path):
    posts = pd.DataFrame(planted.dated_posts(), columns=["date", "text"])
    model, is_last = LDA(6).fit(posts["text"]), posts["date"] == "2020-02-14"
    whole, earlier = model.trends(posts, "date"), model.trends(posts[~is_last], "date")
    assert all(text.count("t2w") > 2 for text in posts.loc[whole.bursts.loc[0, "examples"], "text"])
    earlier.save(tmp_path / "trends.json")
    for start in (earlier, tmp_path / "trends.json"):
        grown = model.trends(posts[is_last], "date", from_=start)
        pd.testing.assert_frame_equal(grown.shares, whole.shares)
        assert grown.bursts["headline"].tolist() == whole.bursts["headline"].tolist()
    assert whole.bursts.loc[0, "headline"] in model.report(trends=grown).html


def test_a_fresh_model_takes_over_names_and_only_update_adds_topics():
    old, new = (LDA(6, random_state=seed).fit(planted.posts(900, seed=seed)) for seed in (1, 2))
    renamed = new.edit(like=old.edit(name={0: "first"})).topics().query("name == 'first'")
    assert old.diff(new).query("old_topic == 0")["topic"].tolist() == renamed["topic"].tolist() != []
    day = planted.posts(600, seed=3) + planted.posts(150, [9])
    assert (len(new.update(day).topics()), len(new.partial_fit(day).topics())) == (7, 6)
