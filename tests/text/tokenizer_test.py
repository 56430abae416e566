import random
import re
import resource
from pathlib import Path

import jieba
import pytest
from programs import adlda, command, counts, execute, json_lines, refusal, tokenized, train, write

JIEBA = Path(jieba.__file__).with_name("dict.txt")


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
        ("weibo", "<p>電影<em>音</em>樂&amp;著名</p><script>var x</script><!-- note -->", "电影 音乐 著名"),
        ("weibo", "price<b and cost>tax <Friends> 足球<div 比赛", "price cost tax friends 足球 div 比赛"),
        ("weibo", "喜欢<script>标签", "喜欢 标签"),
        ("weibo", "<div>" * 50_000 + "足球", "足球"),
        ("weibo", "<table><math><select><mi><select></table>足球", "足球"),
        ("weibo", "<table><math><th><mo><select></table>足球</html>比赛", "足球 比赛"),
        ("weibo", '<img alt="a->音乐" src=x>caf&eacute; na&#239;ve&nbsptea&#55357;cup', "café naïve tea cup"),
        ("words", "電影 &amp; 猫", "電影"),
        ("words", "Goal https://t.co/8a?x=1 www.example.de pic.twitter.com/Ab youtu.be/x node.js", "goal node js"),
        ("words", "Gracias @josé_garcía @иван, maría.núñez@example.com", "gracias"),
        ("words", "ตำแหน่งกำหนด", "ตำแหน่ง กำหนด"),
        ("weibo", "联系 zhang88#163.com 或 li90＠qq。com wang[at]example[dot]com @john.smith", "联系"),
        ("words", '<div class="a"><strong>Great</strong> phone</div>', "great phone"),
        ("weibo", "回复 @阿青 :足球", "足球"),
        ("weibo", '足球 <iframe src="v.html"/> 比赛 <title> 银行 <textarea><span>网页</span>', "足球 比赛 银行 网页"),
        ("weibo", '<div>足球 <script>x="</div>"; var counter=1</script> 比赛</div>', "足球 比赛"),
        ("weibo", "我想买车，华为还是宝马？抖音上说瑭砚不错", "买车 华为 宝马 抖音 瑭砚 不错"),
        ("weibo", "今天A股上涨，B站的大V穿着T恤", "a股 上涨 b站 大v 穿着 t恤"),
        ("words", "C++ and C# at H&M, #维生素C# rock&roll", "c++ c# h&m 维生素 rock roll"),
        ("words", "東京大学で勉強する", "東京 大学 で 勉強 する"),
        ("weibo", "由於球隊落後，著名的乾隆很乾淨", "球队 落后 著名 乾隆 干净"),
        ("weibo", "足球 HTTP://a.com/?x=1&timestamp=9&q=音乐&b=[1,2]&to=me@x 比赛", "足球 比赛"),
        ("weibo", "展开CBA总决赛 收起DNA 展开c", "展开 cba 总决赛 收起 dna"),
        ("weibo", "医院 O专家回应电影票房，你怎么看 L导演谈音乐 2郑州·人民公园 O型 2北京", "医院 o型"),
        ("words", "身份证11010119900307123X tel13900001111 a.b@x.org 微信：zhangsan wx_ab1 @bob", "身份证 微信"),
        ("words", "QQ music, covid19 on 2020-02-12, call138-0000-1111", "qq music covid19"),
    ],
    ids=lambda value: value[:20],
)
def test_text_becomes_these_tokens(tmp_path, tokenizer, text, expected):
    assert tokens(tmp_path, text, tokenizer=tokenizer) == sorted(expected.split())


def test_a_dictionary_keeps_its_words_whole(tmp_path):
    dictionary = write(tmp_path / "names.txt", ["绝绝子", "喵星王 3 nr", "C++ nz", "App 5"])
    found = tokens(tmp_path, "喵星王的音乐绝绝子，c++和apple", tokenizer="weibo", dictionary=dictionary)
    assert found == sorted(["喵星王", "音乐", "绝绝子", "c++", "apple"])


def test_a_listed_number_is_a_word_but_no_part_of_a_longer_one(tmp_path):
    dictionary = write(tmp_path / "names.txt", ["618"])
    assert tokenized("-", dictionary=dictionary, stdin="今年618的冰箱只要6180，996呢") == [["618", "冰箱"]]


def test_the_packaged_list_splits_as_jieba_does():
    generator = random.Random(1)
    words = [line.split()[0] for line in JIEBA.read_text().splitlines() if int(line.split()[1]) > 300]
    words = [word for word in words if re.fullmatch("[一-龥]{2,}", word)]
    lines = ["".join(generator.choices(words, k=6)) for _ in range(500)]
    flags = {"learn_words": "off", "keep_function_words": True, "single_characters": "keep"}
    ours = tokenized("-", tokenizer="words", stdin="\n".join(lines), **flags)
    assert sum(row == jieba.lcut(line, HMM=False) for row, line in zip(ours, lines, strict=True)) >= 490


def test_jiebas_dictionary_loads_as_it_is(tmp_path):
    found = tokens(tmp_path, "研究生命起源，疫情确诊", tokenizer="words", dictionary=JIEBA)
    assert found == sorted(["研究", "生命", "起源", "疫情", "确诊"])


@pytest.mark.parametrize(
    "entry", ["喵星王 nr 3 n 1", "喵星王 3 person_name", "喵星王\tORG\t3", '["喵星王"]', "喵星王\t3s", "\ufeff喵星王\r"]
)
def test_a_dictionary_in_any_form_applies(tmp_path, entry):
    dictionary = write(tmp_path / "names.txt", [entry])
    assert tokenized("-", tokenizer="words", dictionary=dictionary, stdin="喵星王的音乐") == [["喵星王", "音乐"]]


def test_lists_add_up_and_only_a_character_without_a_frequency_stays(tmp_path):
    lists = [
        ("--dictionary", "猫"),
        ("--dictionary", "狗 500\n绝绝子"),
        ("--stopwords", "音樂"),
        ("--stopwords", "电影"),
    ]
    flags = [word for n, (flag, text) in enumerate(lists) for word in (flag, write(tmp_path / str(n), [text]))]
    done = adlda("tokenize", "-", *flags, tokenizer="weibo", stdin="猫，狗，绝绝子，音乐，电影")
    assert (done.stdout, done.stderr) == ("猫 绝绝子\n", "")


@pytest.mark.parametrize("flag", ["--stopwords", "--dictionary"])
def test_a_list_of_which_nothing_applies_is_warned_of(tmp_path, flag):
    posts, words = write(tmp_path / "posts.txt", ["音乐", "电影"]), write(tmp_path / "list.txt", ["音乐;电影"])
    assert f"{flag} {words} has no effect" in adlda("inspect", posts, flag, words, tokenizer="words").stderr
    assert "warning" not in adlda("inspect", posts, flag, write(words, ["电影"]), tokenizer="words", ranks=2).stderr
    words.write_bytes("电影".encode("gbk"))
    assert "--list-encoding" in refusal("inspect", posts, flag, words, tokenizer="words")


@pytest.mark.parametrize(
    ("start", "repeated", "end"),
    [
        ("a", "\u0301\u0316", ""),
        ("中", "\u0f73\u200d\u3099", ""),
        ("", " 全文", " " * 1_000_000),
        ('<a x=">"', " a{}", ">"),
        ("", "<script>", ""),
        ("", '<a b="', ""),
        ("", "&#", ""),
        ("", "ภาษา", ""),
        ("", "カタ", ""),
        ("", "\U0001f1e8", ""),
        ("", "a.", ""),
        ("", "l的", ""),
        ("", "123 ", ""),
        ("", "1-", ""),
        ("", "a@", ""),
        ("", "c#", ""),
        ("", "後", ""),
        ("", "瑭", ""),
        ("", "http://a?", ""),
    ],
    ids=lambda part: ascii(part[:8]),
)
def test_no_post_of_a_megabyte_takes_quadratic_time(tmp_path, start, repeated, end):
    post = write(tmp_path / "post.txt", [start + "".join(map(repeated.format, range(200_000))) + end])
    line = command("tokenize", post, tokenizer="weibo", threads=1)
    assert execute(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (20, 20))).stdout.count("\n") == 1
