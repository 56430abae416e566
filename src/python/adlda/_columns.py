"""Columns and tables of pandas, Polars, Arrow and NumPy, of which only pandas need be installed."""

import datetime
import itertools
import numbers
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

BATCH = 2048


def chunks(column: Any) -> Iterator[list[Any]]:
    """Lists of `BATCH` values. A slice is converted many times as quickly as its values one by one."""
    convert = next((name for name in ("to_pylist", "to_list", "tolist") if hasattr(column, name)), None)
    if convert is None or not hasattr(column, "__getitem__") or not hasattr(column, "__len__"):
        values = iter(column)
        while chunk := list(itertools.islice(values, BATCH)):
            yield chunk
        return
    rows = getattr(column, "iloc", column)
    for start in range(0, len(column), BATCH):
        yield getattr(rows[start : start + BATCH], convert)()


def values_of(column: Any) -> Iterator[Any]:
    return itertools.chain.from_iterable(chunks(column))


def names_of(table: Any) -> list[Any] | None:
    """None unless it is a table."""
    if not hasattr(type(table), "columns"):  # A Series would answer with its value of that label.
        return None
    return list(table.column_names if hasattr(type(table), "column_names") else table.columns)


def has_only_numbers(table: Any) -> bool:
    if isinstance(table, pd.DataFrame):  # Its first row would not tell, as a missing text is NaN.
        others = table.select_dtypes(exclude=["number", "bool"])
        return all(map(pd.api.types.is_numeric_dtype, others.infer_objects().dtypes))
    first = np.asarray(table[:1])
    return first.size > 0 and all(isinstance(cell, numbers.Number) for cell in first.flat)


def find(table: Any, name: str, argument: str, where: str, is_required: bool = True) -> Any:
    """The column of that name, or else of that name in another letter case."""
    if not isinstance(name, str):
        raise TypeError(f"{argument} must be the name of a column, not {type(name).__name__}")
    names = names_of(table) or []
    found = [own for own in names if own == name] or [own for own in names if str(own).casefold() == name.casefold()]
    if len(found) > 1:
        raise ValueError(f"{where} has {len(found)} columns named {name!r}, which {argument} asks for")
    if not found and is_required:
        has = f"its columns are {', '.join(map(repr, names[:20]))}" if names else "it is no table"
        raise ValueError(f"{where} has no column {name!r}, which {argument} asks for; {has}")
    return table[found[0]] if found else None


def label(value: Any) -> str:
    """An id, a group or a time as a file would have it. pandas makes floats of whole numbers beside a NaN."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def without_zones(times: Iterable[Any]) -> Iterator[Any]:
    return (time.replace(tzinfo=None) if isinstance(time, datetime.datetime) else time for time in times)
