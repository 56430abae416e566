"""What a merge sends."""

from benchmarks.harness import Bench, Rows, fixed_priors_for, metrics

TOPICS, BYTES_A_COUNT = 1000, 4


def merge(bench: Bench) -> Rows:
    corpus = bench.corpus("weibo")
    dense = BYTES_A_COUNT * TOPICS * bench.adlda("inspect", corpus, json=True).json()["vocabulary"]
    for ranks, shards in [(2, 2), (4, 4), (2, 64)]:
        run = bench.train(corpus, ranks=ranks, shards=shards, threads=1, sweeps=20, cores=2, **fixed_priors_for(TOPICS))
        sent = metrics(run)[-1]["merge_bytes"]
        yield {"ranks": ranks, "shards": shards, "MB sent": sent / 1e6, "MB in the dense matrix": dense / 1e6}
