"""MALLET's model as one of adlda's, so that the same code infers with both and scores both."""

import json
import struct
from pathlib import Path

import xxhash

from benchmarks.harness import Bench

HEAD_BYTES = 12


def replace_in_frames(model: Path, old: bytes, new: bytes) -> None:
    """By the layout in docs/files.md. `old` must occur once."""
    data = model.read_bytes()
    if data.count(old) != 1:
        raise ValueError(f"{model} does not hold its alpha as expected")
    data = data.replace(old, new)
    parts, at = [data[:HEAD_BYTES]], HEAD_BYTES
    checksum = xxhash.xxh3_64_intdigest(parts[0])
    while at < len(data):
        (size,) = struct.unpack_from("<Q", data, at)
        frame = data[at + 16 : at + 16 + size]
        checksum = xxhash.xxh3_64_intdigest(frame, checksum)
        parts += [struct.pack("<QQ", size, checksum), frame]
        at += 16 + size
    model.write_bytes(b"".join(parts))


def import_mallet(bench: Bench, out: Path) -> Path:
    rows = (line.split() for line in (out / "counts.txt").read_text().splitlines())
    cells = bench.write(f"{word}\t{cell.replace(':', chr(9))}" for _, word, *row in rows for cell in row)
    priors, model = json.loads((out / "priors.json").read_text()), bench.fresh()
    alpha, stand_in = priors["alpha"], 0.123  # `import` takes only one alpha for all topics.
    bench.adlda("import", cells, "--from=counts", out=model, topics=len(alpha), alpha=stand_in, beta=priors["beta"])
    replace_in_frames(model, struct.pack("<d", stand_in) * len(alpha), struct.pack(f"<{len(alpha)}d", *alpha))
    return model
