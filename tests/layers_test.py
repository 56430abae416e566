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
    "gibbs cvb0 variational mixture",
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
MIDDLE = {"tagger", "analysis", "categories", "recommend", "trends"}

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


def included_by(source, found):
    """Adds the project's headers that a file includes, directly or through others."""
    for name in re.findall(r'#include "([\w/.-]+)"', source.read_text()):
        header = next((path for path in (ROOT / "src" / name, ROOT / "include" / name) if path.exists()), None)
        if name not in found:
            found.add(name)
            if header:  # Otherwise the build generates it.
                included_by(header, found)
    return found


def test_the_code_that_uses_a_model_knows_no_options_records_or_ranks():
    middle = [source for source in SOURCES if source.relative_to(ROOT).parts[1] in MIDDLE]
    assert {source.relative_to(ROOT).parts[1] for source in middle} == MIDDLE

    def unwanted(source):
        banned = ("options/", "records/", "corpus/record_stream.h", "base/communicator.h")
        return {name for name in included_by(source, set()) if name.startswith(banned)}

    assert {source: found for source in middle if (found := unwanted(source))} == {}
    assert {"options/table.h", "base/communicator.h"} <= unwanted(ROOT / "src/jobs/training.cpp")


def test_the_public_headers_include_only_each_other():
    headers = list(ROOT.glob("include/adlda/*.h"))
    assert included_by(ROOT / "include/adlda/adlda.h", {"adlda/adlda.h"}) == {f"adlda/{each.name}" for each in headers}


def test_an_option_that_a_message_names_by_its_id_exists():
    declared = set(re.findall(r'^const Option<.*?\{"([a-z0-9-]+)"', (ROOT / "src/options/table.cpp").read_text(), re.M))
    named = {name for source in SOURCES for name in re.findall(r'option_named\("(.*?)"', source.read_text())}
    assert named and named <= declared
