"""A folder's parts, which several threads read side by side."""

import gzip
import json

import pytest
from planted import posts
from programs import adlda, refusal, write


@pytest.fixture
def parts(tmp_path):
    """Large parts get a thread, and small ones do not. One has a bad record, and one draws a warning."""
    (folder := tmp_path / "parts").mkdir()
    for number, count in enumerate([6000, 3, 4000, 0, 5000, 2000]):
        lines = [json.dumps({"text": post}) for post in posts(count, seed=number)]
        if number == 2:
            lines[3500] = '{"text": '
        (folder / f"part-{number}.jsonl.gz").write_bytes(gzip.compress("".join(f"{x}\n" for x in lines).encode()))
    write(folder / "part-6.txt", ["a 1 b 2 c 3"] * 3000)
    return folder


def test_threads_change_neither_records_nor_messages(parts):
    one, many = (adlda("tokenize", parts, bad_records="empty", threads=threads) for threads in (1, 4))
    assert one.stdout.count("\n") == 20_003 and ":3501:" in one.stderr and "plda" in one.stderr
    assert (many.stdout, many.stderr) == (one.stdout, one.stderr)


def test_the_first_fault_in_order_is_reported_after_all_records_before_it(parts):
    last = parts / "part-4.jsonl.gz"
    last.write_bytes(last.read_bytes()[:30_000])
    done = adlda("tokenize", parts, threads=4, status=2)
    assert done.stdout.count("\n") == 9503 and "part-2" in done.stderr and "part-4" not in done.stderr
    assert "part-4" in refusal("inspect", parts, threads=4, bad_records="empty")
