"""tomotopy's sweeps all cost the same, so it is stopped once it is clear that it will pass `give_up` seconds."""

import json
import time
from pathlib import Path

import tomotopy

from benchmarks.peers import documents, settings, write_model

run = settings()
model = tomotopy.LDAModel(k=run.topics, alpha=run.alpha, eta=run.beta, seed=1)
model.optim_interval = 0
with Path(run.corpus).open() as lines:
    for line in lines:
        model.add_doc(line.split())
model.train(0, workers=1)

done, seconds = 0, 0.0
while done < run.sweeps and not (seconds > 10 and seconds * run.sweeps / done > run.give_up):
    batch = min(run.sweeps - done, 2 if done < 10 else 10)
    start = time.perf_counter()
    model.train(batch, workers=1)
    done, seconds = done + batch, seconds + time.perf_counter() - start
figures: dict[str, float] = {"seconds": seconds, "gave_up": done < run.sweeps}

if done == run.sweeps:
    words = list(model.used_vocabs)
    write_model(run, ((words[word], k) for doc in model.docs for word, k in zip(doc.words, doc.topics, strict=True)))

if hasattr(run, "infer"):
    posts = [model.make_doc(words) for words in documents(run.infer)]
    start = time.perf_counter()
    model.infer(posts, workers=1, together=True)  # Apart, each post takes it many times as long.
    figures["inference_seconds"] = time.perf_counter() - start
print(json.dumps(figures))
