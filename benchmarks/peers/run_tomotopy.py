"""tomotopy's sweeps all cost the same, so it is stopped once it is clear that it will pass `give_up` seconds."""

import json
import time
from collections import Counter
from pathlib import Path

import tomotopy

from benchmarks.peers import documents, settings

run = settings()
model = tomotopy.LDAModel(k=run.topics, alpha=run.alpha, eta=run.beta, seed=1)
model.optim_interval = 0
with Path(run.corpus).open() as lines:
    for line in lines:
        model.add_doc(line.split())
model.train(0, workers=run.threads)

done, seconds = 0, 0.0
while done < run.sweeps and not (seconds > 10 and seconds * run.sweeps / done > run.give_up):
    batch = min(run.sweeps - done, 2 if done < 10 else 10)
    start = time.perf_counter()
    model.train(batch, workers=run.threads)
    done, seconds = done + batch, seconds + time.perf_counter() - start
figures = {"seconds": seconds * run.sweeps / done, "sweeps": done}

if done == run.sweeps:  # Its model, laid out as MALLET's.
    cells = Counter((word, topic) for doc in model.docs for word, topic in zip(doc.words, doc.topics, strict=True))
    words = list(model.used_vocabs)
    rows = (f"0 {words[word]} {topic}:{count}\n" for (word, topic), count in cells.items())
    Path(run.out, "counts.txt").write_text("".join(rows))
    Path(run.out, "priors.json").write_text(json.dumps({"alpha": [run.alpha] * run.topics, "beta": run.beta}))

if hasattr(run, "infer"):
    posts = [model.make_doc(words) for words in documents(run.infer)]
    start = time.perf_counter()
    model.infer(posts, workers=run.threads, together=True)  # Apart, each post takes it many times as long.
    figures["inference_seconds"] = time.perf_counter() - start
print(json.dumps(figures))
