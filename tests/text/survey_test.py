"""What the automatic tokenizer learns from the whole of a corpus."""

import random

import planted
import pytest
from programs import DATA, adlda, counts, model_bytes, refusal, tokenized, train, write

RAW = "武汉医院口罩紧缺，急需床位，请联系13800138765，谢谢大家"
#: A post with three places for its subject's words, and those words.
POSTS = {
    "German": ("Der {} und die {} sind nicht mit dem {}, aber das ist so.", "torwart spiel trainer rente"),
    "Russian": ("Это не {}, а {}, и мы уже были там, где {}.", "футбол банк рецепт стадион"),
    "Japanese": ("これは{}ですが、その{}には{}がありません。", "サッカー 銀行 料理 音楽"),
    "Thai": ("ผมจะไป{}และ{}แต่ไม่ได้{}ครับ", "โรงเรียน ธนาคาร ตลาด ทะเล"),
    "Spanish": ("el {} de la {} no es para los {} que hay", "partido cocina bancos playa"),
    "Chinese": ("我 的 {} 和 {} ， 也 是 在 {} 了 。 http://t.cn/a1", "足球 银行 火锅 音乐"),
}


def posts_in(language, count=60):
    generator, (form, words) = random.Random(1), POSTS[language]
    return [form.format(*generator.sample(words.split(), 3)) for _ in range(count)]


def words_of(run):
    return {word for word, _ in counts(run)}


@pytest.mark.parametrize("language", POSTS)
def test_only_the_subjects_words_are_left_and_a_resumed_run_drops_the_same(tmp_path, language):
    posts, flags = write(tmp_path / "posts.txt", posts_in(language)), {"topics": 2, "shards": 2}
    said = adlda("train", posts, out=tmp_path / "whole", sweeps=6, **flags).stderr
    assert words_of(tmp_path / "whole") == set(POSTS[language][1].split()) and f"function words of {language}" in said
    parts = train(posts, tmp_path / "parts", sweeps=3, ranks=2, **flags)
    assert model_bytes(train(posts, parts, sweeps=6, resume=True)) == model_bytes(tmp_path / "whole")
    assert len(tokenized(posts, keep_function_words=True)[0]) > 7


def test_a_small_language_takes_no_words_from_the_main_one(tmp_path):
    english = ["Soldiers die in the war, and the man is sad."] * 200
    found = tokenized(write(tmp_path / "posts.txt", english + posts_in("German", 20)), learn_words="off")
    assert found[0] == ["soldiers", "die", "war", "man", "sad"] and "und" not in found[-1]


def test_spaces_keeps_every_token_when_it_is_asked_for(tmp_path):
    posts = [*posts_in("Chinese"), RAW]
    assert tokenized(write(tmp_path / "posts.txt", posts), tokenizer="spaces") == [post.split() for post in posts]


@pytest.mark.parametrize("is_piped", [False, True])
@pytest.mark.parametrize(("num_raw", "told"), [(1, "1 text among the tokens"), (5000, "the tokenizer is weibo")])
def test_raw_posts_after_megabytes_of_tokens_never_enter_a_model_whole(tmp_path, num_raw, told, is_piped):
    posts = write(tmp_path / "posts.txt", [*planted.posts(30_000), *[RAW] * num_raw])
    assert posts.stat().st_size > 1 << 20
    source = {"stdin": posts.read_text()} if is_piped else {}
    said = adlda("train", "-" if is_piped else posts, out=tmp_path / "run", topics=2, sweeps=1, **source).stderr
    assert told in said and b"8765" not in model_bytes(tmp_path / "run")


def test_an_update_of_a_model_of_tokens_refuses_raw_posts(run, tmp_path):
    day = write(tmp_path / "day.txt", [*planted.posts(300, seed=4), RAW])
    assert "unsegmented sentences" in adlda("train", day, from_=run, out=tmp_path / "new", status=2).stderr


def test_nothing_is_said_of_a_text_that_was_not_found(tmp_path):
    assert "tokenizer" not in adlda("inspect", write(tmp_path / "a.csv", ["编号,评论", f"1,{RAW}"]), status=2).stderr


@pytest.mark.parametrize(("count", "gap"), [(3, "\n\n"), (30, "\n")])
def test_a_folder_of_articles_needs_its_format(tmp_path, count, gap):
    for number in range(count):
        write(tmp_path / f"{number}.txt", [gap.join(["harbour plan", "council debate", "new pier"])])
    assert "--format files" in refusal("inspect", tmp_path)
    assert len(tokenized(tmp_path, format="files")) == count


@pytest.mark.parametrize("name", ["tokens", "raw"])
def test_files_of_the_fourth_and_fifth_tokenizer_rules_open(name):
    stored = DATA / "sections/function-words"
    found = adlda("tokenize", stored / f"{name}.txt", model=stored / f"{name}.adlda").stdout
    assert found == (stored / f"{name}.words.txt").read_text()
