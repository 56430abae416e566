"""Whatever a user calls labels, as the cells that a file would have. The library reads those."""

import dataclasses
import json
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from adlda import _core
from adlda._columns import label

_LISTS = (list, tuple, set, frozenset, np.ndarray)
#: Gives a category's name the type that its labels had.
TYPES: dict[_core.LabelType, Callable[[str], Any]] = {
    _core.LabelType.text: str,
    _core.LabelType.integer: int,
    _core.LabelType.real: float,
    _core.LabelType.boolean: "True".__eq__,
}


@dataclasses.dataclass
class GivenLabels:
    cells: list[str]
    own: dict[str, Any]  # The user's own value of each label, by its spelling.
    type: _core.LabelType


def _values(y: Any) -> list[Any]:
    """One for each document. NumPy would take lists of labels that all have one length for a table."""
    given = list(y) if isinstance(y, Iterator) else y
    if isinstance(given, list | tuple) and any(isinstance(row, _LISTS) and len(row) > 1 for row in given):
        if len(set(map(np.shape, given))) == 1 and np.isin(np.asarray(given, dtype=object), [0, 1]).all():
            raise ValueError("y is a matrix of indicators; give each document its label, or a list of its labels")
        return list(given)
    values: list[Any] = column_or_1d(np.asarray(given, dtype=object), warn=True).tolist()
    return values


def _type_of(labels: Iterable[Any]) -> _core.LabelType:
    """Strings and -1 may be marks for no label. A model whose names do not fit its type gives them as text."""
    values = [value for value in labels if not isinstance(value, str) and label(value) != "-1"]
    if not values:
        return _core.LabelType.text
    kinds = {bool | np.bool_: "boolean", numbers.Integral: "integer", numbers.Real: "real"}
    name = next((name for kind, name in kinds.items() if all(isinstance(value, kind) for value in values)), "text")
    return _core.LabelType[name]


def given_labels(y: Any, none_label: Any = None) -> GivenLabels:
    cells: list[str] = []
    own: dict[str, Any] = {}
    for value in _values(y):
        if isinstance(value, Mapping):
            cells.append(json.dumps(value, default=list, ensure_ascii=False))
            continue
        is_list = isinstance(value, _LISTS)
        spelt = {label(each).strip(): each for each in (value if is_list else [value]) if not isinstance(each, Mapping)}
        own |= spelt
        annotations = [each for each in value if isinstance(each, Mapping)] if is_list else []
        cells.append(json.dumps([*spelt, *annotations], default=list, ensure_ascii=False) if is_list else label(value))
    own.pop("", None)
    own.pop(label(none_label), None)
    return GivenLabels(cells, own, _type_of(own.values()))


def checked_labels(y: Any, none_label: Any, size: int | None) -> GivenLabels | None:
    """For fitting. `size` is the number of documents, if that is known before they are read."""
    if y is None:
        return None
    labels = given_labels(y, none_label)
    if not any(labels.cells):
        raise ValueError("Input y contains NaN or nothing but other missing labels")
    if labels.own:
        check_classification_targets(np.array([*labels.own.values()] * 2))
    if size not in (None, len(labels.cells)):
        raise ValueError(f"X has {size} documents, but y has {len(labels.cells)} labels")
    return labels
