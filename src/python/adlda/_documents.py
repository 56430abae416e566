"""Whatever a user calls documents, as a source that the library can read."""

import dataclasses
import itertools
import numbers
import os
import pickle
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from sklearn.utils import check_array

from adlda import _core
from adlda._columns import BATCH, chunks, find, has_only_numbers, label, names_of, values_of, without_zones

Labels = tuple[list[str], ...]
#: Gives the words of a count matrix's columns, from the matrix as it was given and its width.
ColumnWords = Callable[[Any, int], list[str]]

_BRIEF_DOCUMENTS, _BRIEF_LENGTH = 32, 2000
_LONGEST_CHINESE_WORD = 7


@dataclasses.dataclass
class Layout:
    """Which columns of a table are wanted."""

    text_column: str
    id_column: str | None = None
    wants_ids: bool = False
    group: tuple[str, str | None] = ("group_by", None)  # The argument, and its value.
    time_column: str | None = None
    needs_times: bool = True
    keeps_own_clocks: bool = False  # Whether a datetime counts as its own clock shows it, as periods want.
    #: Where a log will name the documents: finds their ids among the columns of a named table that has no `id`.
    other_id_column: Callable[[str, list[str]], str | None] | None = None
    numbers_rows: bool = True  # Whether documents without ids are named by their positions.
    wants_authors: bool = False
    author_column: str | None = None


@dataclasses.dataclass
class Source:
    name: str
    paths: list[str] | None = None
    #: Each batch's number of documents, and its bytes.
    batches: Callable[[], Iterator[tuple[int, bytes]]] = lambda: iter(())
    size: int | None = None
    is_brief: bool = False
    is_once: bool = False  # Whether it can be read only once.
    words: list[str] | None = None  # Of a count matrix's columns.
    ids: Any = None
    groups: Any = None

    def own_ids(self, spelt: Sequence[str]) -> list[Any]:
        """The user's own values for the ids in a result, so that they can be joined on."""
        if self.paths is not None:
            return list(spelt)
        wanted = set(spelt)
        own = {text: int(text) for text in wanted if text.isdecimal()} if self.ids is None else {}
        for column in (self.ids, self.groups):
            values = () if column is None else values_of(column)
            own |= {text: value for value in values if (text := label(value)) in wanted}
        return [own.get(text, text) for text in spelt]

    @contextmanager
    def repeatable(self) -> Iterator["Source"]:
        """An iterator's documents go to a temporary file, to be read again."""
        if not self.is_once:
            yield self
            return
        with tempfile.TemporaryFile() as spool:
            ends = [0]
            for batch in self.batches():
                pickle.dump(batch, spool)
                ends.append(spool.tell())

            def replay() -> Iterator[tuple[int, bytes]]:
                for start in ends[:-1]:
                    spool.seek(start)
                    yield pickle.load(spool)

            yield dataclasses.replace(self, batches=replay, is_once=False)


def path_of(path: Any, argument: str = "path") -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{argument} must be a string or a Path, not {type(path).__name__}")
    if "\0" in (text := str(Path(path).expanduser())):
        raise ValueError(f"{argument} has a NUL character")
    return text


def _first_document(values: Iterable[Any]) -> Any:
    """The first that tells what they are."""
    return next((value for value in values if (len(value) > 0 if isinstance(value, Sized) else label(value))), None)


def _lacks_text(table: Any, layout: Layout) -> bool:
    return not all(map(label, values_of(find(table, layout.text_column, "text_column", "X"))))


def _is_matrix(X: Any, layout: Layout) -> bool:
    if (names := names_of(X)) is not None:
        # pandas reads a column in which no row has text as numbers, but no count is missing.
        has_text_column = str(layout.text_column).casefold() in [str(name).casefold() for name in names]
        return has_only_numbers(X) and not (has_text_column and _lacks_text(X, layout))
    if isinstance(X, np.ndarray) and (X.dtype.kind not in "OUST" or X.ndim == 0):
        return True
    if isinstance(X, list | tuple | np.ndarray):
        row = _first_document(X[:BATCH])
        return isinstance(row, list | tuple | np.ndarray) and isinstance(row[0], numbers.Number | Mapping)
    return scipy.sparse.issparse(X) or (hasattr(X, "__array__") and not isinstance(X, Iterable))


def _author_id(value: Any) -> Any:
    """A list or an object, even as text, is no user's id, and may hold private data."""
    is_plain = isinstance(value, str) and not value.lstrip().startswith(("[", "{"))
    return value if is_plain or isinstance(value, numbers.Real | uuid.UUID) else None


def _label_batches(ids: Any, groups: Any, times: Any, authors: Any, layout: Layout) -> Iterator[Labels]:
    columns: list[Iterator[Any]] = [
        iter(()) if column is None else values_of(column) for column in (ids, groups, times, authors)
    ]
    if ids is None and layout.wants_ids and layout.numbers_rows:
        columns[0] = itertools.count()
    columns[3] = map(_author_id, columns[3])
    if layout.keeps_own_clocks:
        columns[2] = without_zones(columns[2])
    while True:
        yield tuple(list(map(label, itertools.islice(column, BATCH))) for column in columns)


def _count_source(X: Any, name: str, column_words: ColumnWords, labels: Callable[[], Iterator[Labels]]) -> Source:
    counts = check_array(X, accept_sparse="csr", input_name=name)
    if (counts if isinstance(counts, np.ndarray) else counts.data).min(initial=0) < 0:
        raise ValueError(f"Negative values in data passed to LDA: {name} must hold counts")
    words = column_words(X, counts.shape[1])

    def batches() -> Iterator[tuple[int, bytes]]:
        for first, own in zip(range(0, counts.shape[0], BATCH), labels(), strict=False):
            # A copy first: a slice may be the caller's own matrix, which converting would sort in place.
            rows = scipy.sparse.csr_array(counts[first : first + BATCH].copy(), dtype=np.float64)
            starts, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
            yield rows.shape[0], _core.pack_counts(name, first, own, starts, columns, rows.data, len(words))

    return Source(name, batches=batches, size=counts.shape[0], words=words)


def _as_document(value: Any) -> Any:
    """A number is a post that a workbook or JSON has typed as one."""
    return label(value) if isinstance(value, numbers.Real) else value


def _unwrapped(documents: list[Any]) -> list[Any]:
    """Rows of a table with one column are posts, not lists of one token."""
    if all(isinstance(document, str) for document in documents):
        return documents
    rows = [row for row in documents if isinstance(row, list | tuple | np.ndarray)]
    if len(rows) == len(documents) and all(len(row) == 1 for row in rows):
        cells = [row[0] for row in rows]
        if 2 * sum(isinstance(cell, str) and _is_sentence(cell) for cell in cells) > len(cells):
            documents = cells
    if len(documents) > 1 and all(isinstance(value, numbers.Real) and label(value) for value in documents):
        return documents  # Nothing but numbers is the wrong column, and is refused.
    return list(map(_as_document, documents))


def _is_sentence(text: str) -> bool:
    return len(text.split()) > 1 or (not text.isascii() and len(text) > _LONGEST_CHINESE_WORD)


def _rows_of_tables(values: Iterable[Any], name: str, layout: Layout) -> Iterator[Any]:
    """A table that comes in chunks gives their texts."""
    for value in values:
        if isinstance(value, str) or (names_of(value) is None):
            yield value
        else:
            yield from values_of(_texts_in(value, name, layout))


def _text_source(texts: Any, name: str, labels: Callable[[], Iterator[Labels]]) -> Source:
    def batches() -> Iterator[tuple[int, bytes]]:
        for first, documents, own in zip(itertools.count(0, BATCH), chunks(texts), labels(), strict=False):
            yield len(documents), _core.pack_texts(name, first, own, _unwrapped(documents), pd.NA)

    size = len(texts) if isinstance(texts, Sized) else None
    is_brief = (
        isinstance(texts, list | tuple)
        and len(texts) <= _BRIEF_DOCUMENTS
        and all(isinstance(text, Sized) and len(text) <= _BRIEF_LENGTH for text in texts)
    )
    return Source(name, batches=batches, size=size, is_brief=is_brief, is_once=size is None)


def _texts_in(X: Any, name: str, layout: Layout) -> Any:
    names = names_of(X)
    if names is None:
        if not isinstance(X, Sized) or (isinstance(X, list | tuple) and X and names_of(X[0]) is not None):
            return _rows_of_tables(X, name, layout)
        return X[:, 0] if isinstance(X, np.ndarray) and X.shape[1:] == (1,) else X
    return X[names[0]] if len(names) == 1 else find(X, layout.text_column, "text_column", name)


def _ids_in(X: Any, name: str, layout: Layout) -> Any:
    """None where the documents are known only by their positions."""
    names = names_of(X)
    column = layout.id_column or "id"
    if names is not None:
        ids = find(X, column, "id_column", name, layout.id_column is not None)
        has_own_index = isinstance(X, pd.DataFrame) and not is_row_numbers(X.index)
        if ids is None and not has_own_index and layout.other_id_column and layout.group[1] is None:
            other = layout.other_id_column(name, list(map(str, names)))
            ids = None if other is None else find(X, other, "id_column", name)
        if ids is not None:
            return ids
    return _index_of(X)


def is_row_numbers(ids: Any) -> bool:
    """Whether these are a pandas index that may be no more than what filtering left of the positions."""
    return isinstance(ids, pd.Index) and ids.name is None and ids.dtype.kind == "i"


def _index_of(X: Any) -> Any:
    """pandas gives every table an index, and one that only counts the rows holds no ids."""
    if not isinstance(X, pd.Series | pd.DataFrame):
        return None
    return None if is_row_numbers(X.index) and X.index.equals(pd.RangeIndex(len(X))) else X.index


def source_of(X: Any, name: str, layout: Layout, column_words: ColumnWords) -> Source:
    """Nothing is read from an iterator yet."""
    if isinstance(X, os.PathLike) or (isinstance(X, list | tuple) and X and isinstance(X[0], os.PathLike)):
        return Source(name, [path_of(path, f"each of {name}") for path in ([X] if isinstance(X, os.PathLike) else X)])
    is_matrix = _is_matrix(X, layout)
    if not is_matrix and (isinstance(X, str | bytes | Mapping) or not (isinstance(X, Iterable) or names_of(X))):
        hint = "; put one document in a list, or name a file by a pathlib.Path" if isinstance(X, str) else ""
        raise TypeError(f"{name} must be documents, a table, a count matrix or a Path, not {type(X).__name__}{hint}")

    table = None if is_matrix else X
    ids = groups = times = authors = None
    if layout.wants_ids:
        ids = _index_of(X) if is_matrix else _ids_in(X, name, layout)
    if layout.group[1] is not None:
        groups = find(table, layout.group[1], layout.group[0], name)
    if layout.time_column is not None:
        times = find(table, layout.time_column, "time_column", name, layout.needs_times)
    if layout.wants_authors and layout.group[1] is None:
        column = layout.author_column or _core.usual_author_column(list(map(str, names_of(table) or ())))
        authors = find(table, column, "author_column", name, layout.author_column is not None) if column else None

    def labels() -> Iterator[Labels]:
        return _label_batches(ids, groups, times, authors, layout)

    source = (
        _count_source(X, name, column_words, labels)
        if is_matrix
        else _text_source(_texts_in(X, name, layout), name, labels)
    )
    source.ids, source.groups = ids, groups
    return source
