from importlib.util import find_spec
from pathlib import Path

import pytest
from programs import adlda, counts, json_lines, train, write

JIEBA = Path(find_spec("jieba").origin).with_name("dict.txt")


def tokens(tmp_path, text, **flags):
    run = train(write(tmp_path / "post.txt", [text]), tmp_path / "run", topics=1, sweeps=1, **flags)
    found = sorted(word for (word, _), count in counts(run).items() for _ in range(int(count)))
    mix = json_lines(adlda("infer", run, "-", stdin=text).stdout)[0]
    assert (mix["known"], mix["unknown"]) == (len(found), 0)  # The model carries its tokenizer.
    return found


@pytest.mark.parametrize(
    ("tokenizer", "text", "expected"),
    [
        ("spaces", "Tea, tea　ＴＥＡ 的", "Tea, tea ＴＥＡ 的"),
        ("words", "The Tea, don’t: ＴＥＡ.Cup 3.14 ２０２４ mp3", "tea tea cup mp3"),
        ("words", "我们在北京的大学学习English和音乐。", "北京 大学 学习 english 音乐"),
        ("weibo", "电影http://t.cn/8ksH2Nk音乐 www.example.com/a?b=c t.cn/Rx1 me@example.org", "电影 音乐"),
        ("weibo", "回复@小猫_a-1:足球//@Blue土豆：比赛 // ＠路人 :转发微博", "足球 比赛"),
        ("weibo", "[哈哈][good]［泪］#世界#天气＃音乐＃ iPhone手机", "世界 天气 音乐 iphone 手机"),
        ("weibo", "【新闻】医院 L快乐的汤圆c1的微博视频 收起全文d", "新闻 医院"),
        ("weibo", "LOL比赛L汤圆的微博视频 li@pku.edu", "lol 比赛"),
    ],
)
def test_text_becomes_these_tokens(tmp_path, tokenizer, text, expected):
    assert tokens(tmp_path, text, tokenizer=tokenizer) == sorted(expected.split())


def test_a_dictionary_keeps_its_words_whole(tmp_path):
    dictionary = write(tmp_path / "names.txt", ["绝绝子", "喵星王 3 nr", "C++ nz", "App 5"])
    found = tokens(tmp_path, "喵星王的音乐绝绝子，c++和apple", tokenizer="weibo", dictionary=dictionary)
    assert found == sorted(["喵星王", "音乐", "绝绝子", "c++", "apple"])


def test_jiebas_dictionary_loads_as_it_is(tmp_path):
    found = tokens(tmp_path, "研究生命起源，疫情确诊", tokenizer="words", dictionary=JIEBA)
    assert found == sorted(["研究", "生命", "起源", "疫情", "确诊"])
