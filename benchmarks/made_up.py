"""Tiny corpora with the names and layouts of the real ones, for a trial of the benchmarks."""

import random
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import jieba

THEMES, WORDS_OF_THEME, POSTS, ITEMS, USERS = 10, 40, 1200, 300, 120
HOUR = 3600


class Writer:
    """Document n is about theme n mod 10, and so is user n."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.chance = folder, random.Random(1)
        entries = map(str.split, jieba.get_dict_file().read().decode().splitlines())
        self.nouns = [word for word, count, kind in entries if len(word) == 2 and kind == "n" and int(count) > 2000]

    def save(self, name: str, lines: Iterable[str]) -> None:
        text = "".join(line + "\n" for line in lines).encode()
        subprocess.run(["zstd", "--quiet", "-o", self.folder / f"{name}.zst"], input=text, check=True)

    def words(self, document: int) -> list[int]:
        own = [document % THEMES * WORDS_OF_THEME + self.chance.randrange(WORDS_OF_THEME) for _ in range(8)]
        return own + self.chance.sample(range(THEMES * WORDS_OF_THEME), 3)

    def english(self, document: int) -> str:
        return " ".join(f"w{word}" for word in self.words(document))

    def segmented(self, document: int) -> str:
        return " ".join(self.nouns[word] for word in self.words(document))

    def raw(self, document: int) -> str:
        return self.segmented(document).replace(" ", "", 4).replace(" ", "，", 1).replace(" ", "") + "。"

    def liked(self, user: int, count: int) -> list[int]:
        return self.chance.sample(range(user % THEMES, ITEMS, THEMES), count)

    def texts(self) -> None:
        posts = range(POSTS)
        for name in ("weibo.train", "weibo.test"):
            self.save(f"{name}.txt", map(self.segmented, posts))
        for name in ("weibo_raw", "thucnews", "weibo_topics", "weibo_spam"):
            self.save(f"{name}.txt", map(self.raw, posts))
            self.save(f"{name}.labels.txt", (f"c{n % THEMES}" for n in posts))
        for name in ("news20", "searchsnippets", "stackoverflow", "googlenews"):
            self.save(f"{name}.txt", map(self.english, posts))
            self.save(f"{name}.labels.txt", (f"c{n % THEMES}" for n in posts))
        for name in ("kos", "nips"):
            cells = [f"{n + 1} {word + 1} {count}" for n in posts for word, count in Counter(self.words(n)).items()]
            self.save(f"docword.{name}.txt", [str(POSTS), str(THEMES * WORDS_OF_THEME), str(len(cells)), *cells])
        self.save("weibo_authors.tsv", ["id\tauthor\ttext", *(f"{n}\tu{n % 200}\t{self.segmented(n)}" for n in posts)])
        dated = (f"2020-02-{10 + n % THEMES}\t#话题{n % THEMES}#{self.raw(n)}" for n in posts)
        self.save("weibo_dated.tsv", ["date\ttext", *dated])
        seeds = (f"c{theme}: {' '.join(self.nouns[theme * WORDS_OF_THEME :][:3])}\n" for theme in range(THEMES))
        (self.folder / "thucnews.seeds.txt").write_text("".join(seeds))

    def logs(self) -> None:
        counts = (Counter(self.words(item)) for item in range(ITEMS))
        self.save("citeulike_t.ldac", (f"{len(of)} " + " ".join(f"{word}:{of[word]}" for word in of) for of in counts))
        saved = [self.liked(user, 14) for user in range(USERS)]
        for name, part in [("users", slice(None)), ("train10", slice(10)), ("test10", slice(10, None))]:
            self.save(f"citeulike_t.{name}.txt", (" ".join(map(str, [len(of[part]), *of[part]])) for of in saved))
        for name, items in [("caixin", "news"), ("movielens", "films")]:
            self.save(f"{name}.{items}.tsv", ["id\ttext", *(f"{item}\t{self.raw(item)}" for item in range(ITEMS))])
            clicks = [(user, item) for user in range(USERS) for item in self.liked(user, 15)]
            self.chance.shuffle(clicks)
            rows = (f"{user}\t{item}\t{1_600_000_000 + at * HOUR // 3}" for at, (user, item) in enumerate(clicks))
            self.save(f"{name}.clicks.tsv", ["user\titem\ttime", *rows])


def write_corpora(folder: Path) -> Path:
    folder.mkdir()
    writer = Writer(folder)
    writer.texts()
    writer.logs()
    return folder
