"""The Python examples of the documentation, and the files that they read."""

import csv
import re

import chinese
from programs import ROOT


def examples(page):
    """The code under each heading."""
    parts = re.split(r"(?:\A#|^##) (.*)\n", (ROOT / page).read_text(), flags=re.M)[1:]
    return {
        heading: "".join(re.findall(r"```python\n(.*?)```", text, flags=re.S))
        for heading, text in zip(parts[::2], parts[1::2], strict=True)
    }


def write_tables(folder):
    for seed, name in enumerate(("posts.csv", "today.csv")):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            rows = enumerate(chinese.posts(400, ["李兰娟"], seed) + [None])
            csv.writer(file).writerows(
                [
                    ("id", "user", "date", "text"),
                    *((1000 * seed + row, row % 40, f"2020-02-1{row % 5}", post) for row, post in rows),
                ]
            )
