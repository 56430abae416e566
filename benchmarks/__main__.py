"""Runs the benchmark that the command line names: the `run` of the module of that name."""

import importlib
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Bench

NAMES = (
    "defaults cores speed command scaling limit scale network projection reading inference labels recommend "
    "online trainers pooling newman words copies updates events mixture tags matching clicks index python breadth"
)

corpora, name, *only = sys.argv[1:]
if name not in NAMES.split():
    sys.exit(f"the benchmarks are: {NAMES}")
with tempfile.TemporaryDirectory(prefix="adlda-benchmark-") as scratch:
    importlib.import_module(f"benchmarks.{name}").run(Bench(Path(corpora), Path(scratch), only))
