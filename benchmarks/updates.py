"""A line of daily updates: whether topics stay alive, the model bounded, and its perplexity level."""

import shutil

from benchmarks.harness import Bench, Rows


def daily_updates(bench: Bench) -> Rows:
    posts, test = bench.lines("weibo.train.txt"), bench.write(bench.lines("weibo.test.txt")[:20_000])
    daily, days = bench.sized(5000, 100), bench.sized(140, 2)
    for algorithm, topics, sweeps in [("gibbs", 100, 100), ("online-vb", 50, 10)]:
        model = bench.train(bench.write(posts[-6 * daily :]), topics=topics, algorithm=algorithm)
        first_words = bench.top_words(model)
        for day in range(1, days + 1):
            earlier, text = model, bench.write(posts[(day - 1) * daily : day * daily])
            model = bench.train(text, **{"from": earlier}, sweeps=sweeps)
            shutil.rmtree(earlier)
            if day not in (5, 30, days):
                continue
            scores, words = bench.evaluate(model, test), bench.top_words(model)
            kept = [len(old & new) for old, new in zip(first_words, words, strict=False)]
            yield {
                "trainer": f"`{algorithm}`",
                "day": day,
                "K": len(words),
                "perplexity": scores["perplexity"],
                "NPMI": scores["npmi"],
                "dead topics": bench.tiny_topics(model),
                "top words kept": sum(kept) / topics,
                "MB": (model / "model.adlda").stat().st_size / 1e6,
            }
