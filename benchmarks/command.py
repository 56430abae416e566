"""The whole command, from opening the text to the written model, against MALLET's import and training."""

from benchmarks.harness import MALLET, Bench, fixed_priors, flags, row, table

TOPICS, SWEEPS = 1000, 200


def run(bench: Bench) -> None:
    corpus, priors = bench.corpus("weibo"), fixed_priors(TOPICS)
    table(
        f"Weibo, K = {TOPICS}, {SWEEPS} sweeps: seconds, and NPMI on the held-out posts.",
        ["cores", "MALLET's import", "its training", "NPMI", "adlda", "NPMI", "ratio"],
    )
    for cores in (1, 2):
        if not bench.wants(str(cores)):
            continue
        instances, keys, model = bench.fresh(), bench.fresh(), bench.fresh()
        reading = flags(line_regex="(.*)", name=0, label=0, data=1, token_regex=r"\S+", keep_sequence=True)
        importing = bench.run(
            *MALLET, "cc.mallet.classify.tui.Csv2Vectors", *flags(input=corpus, output=instances), *reading, cores=cores
        ).seconds
        settings = flags(num_topics=TOPICS, num_iterations=SWEEPS, num_threads=cores, random_seed=1, num_top_words=11)
        settings += flags(alpha=TOPICS * priors["alpha"], beta=priors["beta"], show_topics_interval=0)
        files = flags(input=instances, inferencer_filename=bench.fresh(), output_topic_keys=keys)
        training = bench.run(*MALLET, "cc.mallet.topics.tui.TopicTrainer", *settings, *files, cores=cores).seconds
        own = bench.adlda("train", corpus, out=model, sweeps=SWEEPS, cores=cores, **priors).seconds

        top_words = bench.write(line.split("\t")[2] for line in keys.read_text().splitlines())
        theirs, ours = (f"{bench.scores(*topics)['npmi']:.3f}" for topics in (["--topic-words", top_words], [model]))
        ratio = (importing + training) / own
        row(cores, f"{importing:.0f}", f"{training:.0f}", theirs, f"{own:.0f}", ours, f"**{ratio:.1f}×**")
