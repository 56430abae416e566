import collections
import re

from programs import ROOT

# A folder may use only those of earlier layers.
LAYERS = [
    "base",
    "options",
    "io",
    "records",
    "text",
    "logs corpus tagger",
    "model",
    "counts",
    "gibbs variational mixture",
    "analysis",
    "evaluate categories recommend trends",
    "report",
    "update",
    "train",
    "run",
    "jobs",
    "api",
    "cli python",
    "compat",
]


SOURCES = [*ROOT.glob("src/**/*.h"), *ROOT.glob("src/**/*.cpp")]


def test_dependencies_point_one_way():
    layer = {folder: index for index, folders in enumerate(LAYERS) for folder in folders.split()}
    assert SOURCES
    for source in SOURCES:
        own, text = source.relative_to(ROOT).parts[1], source.read_text()
        for used in set(re.findall(r'#include "(\w+)/', text)) - {own, "adlda"}:
            assert layer[used] < layer[own], f"{source} uses {used}"
        assert "<mpi.h>" not in text
        assert "mpi_world.h" not in text or own == "cli"


def test_only_the_command_lines_spell_flags():
    for source in SOURCES:
        if source.relative_to(ROOT).parts[1] not in ("cli", "compat", "options"):
            strings_and_comments = re.findall(r'"[^"\n]*"|//.*', source.read_text())
            assert not [text for text in strings_and_comments if re.search(r"(?<![-!\w])--[a-z]{2}", text)], source


def test_no_folder_outgrows_a_reader():
    lines = collections.Counter()
    for source in SOURCES:
        lines[source.parent] += source.read_text().count("\n")
    assert max(lines.values()) <= 2500, lines.most_common(1)
