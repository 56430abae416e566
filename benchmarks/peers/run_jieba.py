"""jieba's default mode, with its dictionary loaded before the clock starts."""

import json
import time
from pathlib import Path

import jieba

from benchmarks.peers import settings

run = settings()
posts = Path(run.corpus).read_text().split("\n")[:-1]
jieba.initialize()
start = time.perf_counter()
cuts = [jieba.lcut(post) for post in posts]
seconds = time.perf_counter() - start
(Path(run.out) / "words.json").write_text(json.dumps(cuts))
print(json.dumps({"seconds": seconds}))
