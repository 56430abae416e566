"""The program of docs/cpp.md, against the commands that it stands for."""

import random

import chinese
from programs import adlda, execute, json_lines, tokenized, train, write


def check_prints_what_infer_does(program, folder):
    generator, themes = random.Random(1), [chinese.WORDS[first : first + 5] for first in range(0, 40, 5)]
    rows = [(number % 8, "，".join(generator.choices(themes[number % 8], k=6))) for number in range(900)]
    names = {0: "体育", 1: "two words"}
    table = [
        "text\ttag",
        *(f"{text}\t{names.get(theme, '') if at < 200 else ''}" for at, (theme, text) in enumerate(rows)),
    ]
    tagger = train(
        write(folder / "posts.tsv", table), folder / "tagger", label_column="tag", topics=8, tokenizer="weibo"
    )
    plain = train(folder / "posts.tsv", folder / "plain", topics=8, tokenizer="weibo")
    adlda("edit", plain, "--name", "0=first", "--name", "1=second", hide=2, merge="3,4", out=folder / "named.adlda")
    posts = (
        [text for _, text in rows[:40]] + chinese.posts(40) + ["", "Nothing known", "@张三 足球比赛 http://t.cn/abc"]
    )
    file = write(folder / "new.txt", posts)

    for model in (tagger, folder / "named.adlda"):
        printed = [line.split("\t") for line in execute([program, model], input=file.read_text()).stdout.splitlines()]
        inferred = json_lines(adlda("infer", model, file).stdout)
        assert [tokens.split() for tokens, _, _ in printed] == tokenized(file, model=model)
        assert [category for _, _, category in printed] == [row.get("category") or "" for row in inferred]
        assert len({category for _, _, category in printed}) == 3
        for (_, mix, _), row in zip(printed, inferred, strict=True):
            assert [[int(topic), float(share)] for topic, share in (pair.split(":") for pair in mix.split())] == row[
                "topics"
            ]
