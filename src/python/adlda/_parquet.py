"""Decodes Parquet for the library's reader, in a build without Arrow such as the wheel."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class ParquetFile:
    """Schemas and batches are given as capsules of Arrow's C data interface."""

    def __init__(self, path: Path, batch_rows: int, buffer_bytes: int) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        source = pa.OSFile(os.fsencode(path))
        self._file = pq.ParquetFile(source, buffer_size=buffer_bytes, pre_buffer=False, page_checksum_verification=True)
        self._batch_rows = batch_rows
        self._batches: Iterator[Any] | None = None

    def schema(self) -> object:
        return self._file.schema_arrow.__arrow_c_schema__()

    def int96_columns(self) -> list[str]:
        return [column.path for column in self._file.schema if column.physical_type == "INT96"]

    def read(self, columns: list[str]) -> object:
        """The next batch, or None after the last."""
        if self._batches is None:
            self._batches = self._file.iter_batches(self._batch_rows, columns=columns, use_threads=False)
        batch = next(self._batches, None)
        if batch is None:
            self._file.close(force=True)
            self._file = None
            return None
        batch.validate()
        return batch.__arrow_c_array__()
