"""An estimator's parameters, put into a request. The library checks their types and ranges."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from adlda import _core
from adlda._columns import label, names_of, values_of
from adlda._documents import Source, path_of

#: The options of the library that `LDA` takes, with their defaults.
DEFAULTS = {name: default for name, default, _ in _core.parameters("LDA")}
_READING = [name for name, _, _ in _core.parameters("") if name != "group_by"]  # Only training pools.

_LEARNING_METHODS = {"batch": "batch-vb", "online": "online-vb"}


def _is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def listed(value: Any, argument: str) -> list[Any]:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise TypeError(f"{argument} must be a list, not {type(value).__name__}")
    column: Any = value
    if (names := names_of(value)) is not None:
        if len(names) != 1:
            raise ValueError(f"{argument} is a table of {len(names)} columns; give the one that is meant")
        column = column[names[0]]
    elif isinstance(value, np.ndarray) and value.shape[1:] == (1,):
        column = value[:, 0]
    return list(values_of(column))


def _set_word_list(request: _core.Request, argument: str, value: Any) -> None:
    """A path, or a collection of words and `Path`s."""
    if _is_path(value):
        return request.set(argument, path_of(value, argument))
    if isinstance(value, Iterable) and iter(value) is value:
        raise TypeError(f"{argument} must be a list, as an iterator would be empty the next time")
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else listed(value, argument)
    for path in (item for item in items if isinstance(item, os.PathLike)):
        request.set(argument, path_of(path))
    return request.set_words(argument, [item for item in items if not isinstance(item, os.PathLike)])


def _set_seeds(request: _core.Request, argument: str, seeds: Any) -> None:
    if _is_path(seeds):
        return request.set(argument, path_of(seeds))
    if not isinstance(seeds, Mapping):
        raise TypeError(
            f"seeds must be a path, or a dictionary of names and lists of words, not {type(seeds).__name__}"
        )
    return request.set_seeds(
        [(name, words.split() if isinstance(words, str) else listed(words, "seeds")) for name, words in seeds.items()]
    )


def _algorithm(parameters: Mapping[str, Any]) -> Any:
    method, algorithm = parameters["learning_method"], parameters["algorithm"]
    if method is None:
        return algorithm
    if method not in list(_LEARNING_METHODS):
        raise ValueError(f'learning_method must be "batch" or "online", not {method!r}')
    if algorithm not in (None, _LEARNING_METHODS[method]):
        raise ValueError(f"learning_method={method!r} contradicts algorithm={algorithm!r}; leave one out")
    return _LEARNING_METHODS[method]


def listed_vocabulary(vocabulary: Any) -> list[str] | None:
    """A vectorizer's `vocabulary_` maps words to columns. A path is for the ids of a file, not for a matrix."""
    if vocabulary is None or _is_path(vocabulary):
        return None
    words = listed(vocabulary, "vocabulary")
    if isinstance(vocabulary, Mapping):
        if set(vocabulary.values()) != set(range(len(words))):
            raise ValueError("a vocabulary that is a dictionary must map words to the columns from 0")
        words.sort(key=vocabulary.__getitem__)
    spelt = list(map(str, words))
    if len(set(spelt) - {""}) < len(spelt):
        raise ValueError("vocabulary has a word twice, or an empty one")
    return spelt


def request_for(job: str, parameters: Mapping[str, Any], sources: Sequence[Source], **options: Any) -> _core.Request:
    """With the estimator's `parameters` that say how files are read. An option that is None keeps its default."""
    request = _core.Request(job)
    for source in sources:
        if source.paths is None:
            request.supply(source.name, source.words)
        for path in source.paths or ():
            request.add_path(path)
    if _is_path(parameters["vocabulary"]):
        if any(source.words is not None for source in sources):
            raise TypeError("for a count matrix, vocabulary must be a list of words, not a path")
        request.set("vocabulary", path_of(parameters["vocabulary"]))
    for name, value in ({name: parameters[name] for name in _READING} | options).items():
        if value is not None and name != "vocabulary":
            _SETTERS.get(name, _core.Request.set)(
                request, name, value.item() if isinstance(value, np.generic) else value
            )
    return request


def training_options(parameters: Mapping[str, Any], earlier_algorithm: str | None = None) -> dict[str, Any]:
    """With `earlier_algorithm` they are for an update, whose model has its topics and seeds already."""
    options = {name: parameters[name] for name in DEFAULTS} | {"algorithm": _algorithm(parameters)}
    if parameters["evaluate_every"] not in (-1, 0):
        options["evaluate_every"] = parameters["evaluate_every"]
    if earlier_algorithm is not None:
        options |= dict.fromkeys(["n_components", "seeds", "exhaustive"])
    has_dictionary = isinstance(options["dictionary"], Collection) and len(options["dictionary"]) > 0
    if has_dictionary and earlier_algorithm is None and options["tokenizer"] == "spaces":
        raise ValueError('dictionary has no effect on the tokenizer "spaces"; add tokenizer="words" or "weibo"')
    if isinstance(options["random_state"], np.random.RandomState):
        options["random_state"] = options["random_state"].randint(2**31)
    if (options["algorithm"] or earlier_algorithm) != "online-vb":  # scikit-learn passes over them too.
        options |= dict.fromkeys(["batch_size", "learning_decay", "learning_offset"])
    return options


def _cell(value: Any) -> str:
    return " ".join(map(label, value)) if isinstance(value, list | tuple | set | np.ndarray) else label(value)


def _set_pairs(request: _core.Request, argument: str, pairs: Any) -> None:
    """A path, pairs of ids, or a table that is laid out as such a file would be."""
    if _is_path(pairs):
        return request.set(argument, path_of(pairs))
    if (names := names_of(pairs)) is not None:
        columns = (map(_cell, values_of(pairs[name])) for name in names)
        header = [] if names == list(range(len(names))) else list(map(str, names))  # pandas numbers unnamed columns.
        return request.set_pairs(argument, header, False, list(zip(*columns, strict=True)))
    given = listed(pairs, argument)
    if given and isinstance(given[0], Mapping):
        return _set_pairs(request, argument, pd.DataFrame(given, dtype=object))
    rows = [listed(pair, f"each of {argument}") for pair in given]
    width = 3 if argument == "clicks" and rows and len(rows[0]) == 3 else 2
    if any(len(row) != width for row in rows):
        raise ValueError(f"{argument} must hold pairs: a query's id, then a candidate's")
    return request.set_pairs(argument, ["user", "item", "time"][:width], True, [list(map(_cell, row)) for row in rows])


def _set_events(request: _core.Request, argument: str, events: Any) -> None:
    for event in [events] if isinstance(events, str | int) else listed(events, argument):
        request.set(argument, label(event))


def settings_of(weights: Mapping[str, float]) -> str:
    return ",".join(f"{name}={float(value)!r}" for name, value in weights.items())


#: For the options that may be given as lists here, or as the contents of the files that a command line names.
_SETTERS: dict[str, Callable[[_core.Request, str, Any], None]] = {
    "stopwords": _set_word_list,
    "dictionary": _set_word_list,
    "seeds": _set_seeds,
    "labels": lambda request, _, labels: request.set_labels(labels.cells, labels.type),
    "none_label": lambda request, argument, value: request.set(argument, label(value)),
    "exclude": _set_pairs,
    "truth": _set_pairs,
    "clicks": _set_pairs,
    "events": _set_events,
    "weights": lambda request, argument, weights: request.set(argument, settings_of(weights)),
}
