import re

from programs import ROOT

# A folder may use only those of earlier layers.
LAYERS = [
    "base",
    "text",
    "corpus",
    "model",
    "counts",
    "gibbs variational mixture",
    "evaluate recommend trends",
    "report",
    "train",
    "run",
    "jobs",
    "api",
    "cli python",
    "compat",
]


def test_dependencies_point_one_way():
    layer = {folder: index for index, folders in enumerate(LAYERS) for folder in folders.split()}
    sources = [*ROOT.glob("src/**/*.h"), *ROOT.glob("src/**/*.cpp")]
    assert sources
    for source in sources:
        own, text = source.relative_to(ROOT).parts[1], source.read_text()
        for used in set(re.findall(r'#include "(\w+)/', text)) - {own, "adlda"}:
            assert layer[used] < layer[own], f"{source} uses {used}"
        assert "<mpi.h>" not in text
        assert "mpi_world.h" not in text or own == "cli"
