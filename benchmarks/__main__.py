"""Runs the benchmarks that the command line names, and keeps each one's figures in results/NAME.json."""

import argparse
import json
import re
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import (
    breadth,
    clicks,
    copies,
    cores,
    events,
    index,
    inference,
    matching,
    mixture,
    network,
    newman,
    online,
    reading,
    speed,
    tags,
    trainers,
    updates,
    words,
)
from benchmarks.harness import ADLDA, Bench, Json
from benchmarks.made_up import write_corpora
from benchmarks.tables import RESULTS, markdown

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        *(speed.default_job, speed.fixed_priors, speed.many_topics, online.online_vb, network.merge),
        *(cores.many_cores, cores.ten_million, cores.two_cores, reading.tokenizing, inference.inference),
        *(matching.matching_speed, index.indexing, index.live_index, index.service),
        *(breadth.every_command, breadth.python_calls, breadth.cpp_calls),
        *(trainers.trainers, trainers.pooling, newman.shards, newman.newman, words.raw_chinese, copies.duplicates),
        *(tags.tags, tags.rare_tags, tags.seed_words, mixture.clustering),
        *(matching.text_lists, matching.short_queries, clicks.click_lists, updates.daily_updates, events.bursts),
    )
}


def circumstances() -> Json:
    cpu = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return {
        "adlda": subprocess.run([ADLDA, "--version"], capture_output=True, text=True, check=True).stdout.strip(),
        "date": f"{datetime.now(UTC):%Y-%m-%d}",
        "processor": f"{cpu.get('model name', 'unknown')}, family {cpu.get('cpu family', 'unknown')}",
    }


parser = argparse.ArgumentParser(prog="benchmarks/run.sh", description=__doc__)
parser.add_argument(
    "corpora", help="the folder of corpora, or `trial` for tiny made-up ones, whose figures are not kept"
)
parser.add_argument("names", nargs="*", help=f"by default all: {', '.join(BENCHMARKS)}")
arguments = parser.parse_args()
if unknown := set(arguments.names) - BENCHMARKS.keys():
    parser.error(f"there is no benchmark {', '.join(unknown)}; --help lists them")

with tempfile.TemporaryDirectory(prefix="adlda-benchmark-") as scratch:
    is_trial = arguments.corpora == "trial"
    bench = Bench(
        write_corpora(Path(scratch, "corpora")) if is_trial else Path(arguments.corpora), Path(scratch), is_trial
    )
    for name in arguments.names or BENCHMARKS:
        result = circumstances() | {"rows": list(BENCHMARKS[name](bench))}
        print(markdown(name, result), flush=True)
        if not is_trial:
            (RESULTS / f"{name}.json").write_text(json.dumps(result, indent=1, ensure_ascii=False) + "\n")
