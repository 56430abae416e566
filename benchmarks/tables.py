"""Makes the manual's tables from results/. With --check, it only fails if one is out of date.

A page has `<!-- NAME -->` where the table of that benchmark begins, and `<!-- end -->` after it.
"""

import json
import re
import sys
from pathlib import Path

from benchmarks.harness import ROOT, Json

RESULTS = ROOT / "benchmarks/results"
PAGES = (ROOT / "docs/benchmarks.md", ROOT / "docs/results.md")
PLACE = re.compile(r"<!-- (\w+) -->\n.*?<!-- end -->", re.DOTALL)


def cell(heading: str, value: str | float | None) -> str:
    """A number gets about three digits, which is more than most can claim."""
    if value is None or isinstance(value, str):
        return value or ""
    is_whole = isinstance(value, int) or value >= 99.95 or heading == "sweeps"
    decimals = 0 if is_whole else 1 if value >= 9.995 else 2 if value >= 1 else 3
    return f"{value:,.{decimals}f}".replace("-", "−") + "×" * (heading in ("ratio", "speedup"))


def markdown(name: str, result: Json) -> str:
    rows = result["rows"]
    headings = list(max(rows, key=len))
    is_text = [any(isinstance(row.get(heading), str) for row in rows) for heading in headings]
    lines = [headings, ["---" if text else "--:" for text in is_text]]
    lines += [[cell(heading, row.get(heading)) for heading in headings] for row in rows]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"{table}\n<sub>`benchmarks/run.sh CORPORA {name}`, on {result['processor']}</sub>\n"


def filled(page: Path) -> str:
    def table(place: re.Match[str]) -> str:
        result = json.loads((RESULTS / f"{place[1]}.json").read_text())
        return f"<!-- {place[1]} -->\n{markdown(place[1], result)}<!-- end -->"

    return PLACE.sub(table, page.read_text())


def main() -> None:
    shown = sorted(name for page in PAGES for name in PLACE.findall(page.read_text()))
    if shown != sorted(path.stem for path in RESULTS.iterdir()):
        sys.exit(f"each file of {RESULTS} must have exactly one place in the manual")
    for page in PAGES:
        if "--check" not in sys.argv:
            page.write_text(filled(page))
        elif page.read_text() != filled(page):
            sys.exit(f"the tables of {page} are out of date; run python3 -m benchmarks.tables")


if __name__ == "__main__":
    main()
