"""Chinese text is matched by its characters too."""

import random

import chinese
import pytest
from brute_force import TextScore
from programs import adlda, json_lines, top_words, write


def matches_of(model, folder, queries, posts, **flags):
    candidates = write(folder / "from.tsv", ["id\ttext", *(f"{name}\t{text}" for name, text in posts.items())])
    done = adlda("recommend", model, for_=write(folder / "for.txt", queries), from_=candidates, **flags)
    return [{match["id"]: match for match in row["matches"]} for row in json_lines(done.stdout)]


@pytest.fixture(scope="module")
def raw_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raw")
    stop_words = write(folder / "stop.txt", ["促销"])
    posts = write(folder / "posts.txt", chinese.posts(300))
    adlda("train", posts, tokenizer="weibo", stopwords=stop_words, topics=3, sweeps=20, out=folder / "run")
    return folder / "run"


def test_the_scores_are_those_of_a_brute_force_search(tmp_path):
    generator = random.Random(1)
    words = [*chinese.WORDS, "app", "wifi"]
    texts = [" ".join(generator.choices(words, k=generator.randint(2, 9))) for _ in range(300)]
    corpus = write(tmp_path / "corpus.txt", texts)
    adlda("train", corpus, tokenizer="spaces", topics=4, sweeps=20, out=tmp_path / "run")
    brute = TextScore(tmp_path / "run", corpus, texts, tmp_path)
    queries = ["足球 比赛", "wifi 手机 手机 电脑", "app", " ".join(words[:20]), " ".join(words)]
    found = matches_of(tmp_path / "run", tmp_path, queries, dict(enumerate(texts)), top=300, repeats="keep")
    for query, matches in zip(queries, found, strict=True):
        scores = [matches.get(str(index), {"score": 0})["score"] for index in range(len(texts))]
        assert scores == pytest.approx(brute.scores([query]), abs=1e-4)


def test_words_that_no_list_has_are_matched_and_whole_words_explain_a_match_where_they_can(raw_model, tmp_path):
    posts = {
        "cat": "今天给猫换了新的猫砂，它很喜欢",
        "car": "到店试驾，汽车很好",
        "ball": "足球比赛很精彩",
        "none": "转发微博",
    }
    cat, car, ball = matches_of(raw_model, tmp_path, ["猫砂猫窝猫爬架", "试驾送好礼", "足球队"], posts, topic_weight=0)
    assert list(cat) == ["cat"] and cat["cat"]["words"] == ["猫", "砂"]
    assert list(car) == ["car"] and list(ball) == ["ball"]
    (whole,) = matches_of(raw_model, tmp_path, ["汽车，试驾送好礼"], posts, topic_weight=0)
    assert whole["car"]["words"] == ["汽车"]


def test_a_links_title_counts_but_not_stop_words_names_or_the_sites_labels(raw_model, tmp_path):
    posts = {
        "title": "哈哈 O猫砂测评",
        "credit": "L爱猫人的微博视频",
        "name": "@猫砂小铺 足球",
        "stop": "促销 足球",
        "phone": "足球 O电话一三八一二三四五六七八",
        "label": "足球 展开全文c",
    }
    found = matches_of(
        raw_model, tmp_path, ["猫砂猫窝猫爬架", "督促 销毁", "展览 视力", "七八 五六"], posts, topic_weight=0
    )
    assert [sorted(matches) for matches in found] == [["credit", "title"], [], [], []]


def test_an_index_matches_the_same_characters(raw_model, tmp_path):
    posts = {
        "cat": "换了猫砂！电话13812345678，@猫友 快来",
        "title": "足球 O猫窝《测评》",
        "other": "猫爬架 http://t.cn/猫",
        "reply": "回复@猫友:猫砂很好 //@小铺: 回复 @cat_9:猫窝呢",
    }
    (expected,) = matches_of(raw_model, tmp_path, ["《猫砂猫窝猫爬架》！"], posts)
    adlda("index", raw_model, tmp_path / "from.tsv", out=tmp_path / "index")
    (row,) = json_lines(adlda("recommend", tmp_path / "index", for_=tmp_path / "for.txt").stdout)
    assert row["matches"] == list(expected.values()) and len(expected) == 4


def test_the_characters_of_a_hidden_topic_count_for_nothing(tmp_path):
    generator, themes = random.Random(1), [chinese.WORDS[:5], chinese.WORDS[5:10]]
    corpus = write(tmp_path / "corpus.txt", [" ".join(generator.choices(themes[n % 2], k=8)) for n in range(200)])
    adlda("train", corpus, tokenizer="spaces", topics=2, sweeps=30, out=tmp_path / "run")
    hidden = next(topic for topic, words in enumerate(top_words(tmp_path / "run")) if words[0] in themes[0])
    adlda("edit", tmp_path / "run", hide=hidden, out=tmp_path / "edited")
    posts = {"spam": "足球 比赛 球队 冠军", "post": "银行 利率 股票"}
    (matches,) = matches_of(tmp_path / "edited", tmp_path, ["足球 比赛 球队 银行"], posts)
    assert next(iter(matches)) == "post" and matches.get("spam", {"score": 0})["score"] < 0.01
