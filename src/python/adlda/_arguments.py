"""An estimator's parameters in the plain forms that the library takes. It checks their types and ranges itself."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from adlda._columns import label, names_of, values_of
from adlda._documents import Source, path_of

Given = dict[str, Any]

_LEARNING_METHODS = {"batch": "batch-vb", "online": "online-vb"}
_DEFAULT_TOPICS = 10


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


def _word_list(value: Any, argument: str) -> Given:
    """A path, or a collection of words and `Path`s."""
    if value is None:
        return {}
    if _is_path(value):
        return {argument: None, f"{argument}_files": [path_of(value, argument)]}
    if isinstance(value, Iterable) and iter(value) is value:
        raise TypeError(f"{argument} must be a list, as an iterator would be empty the next time")
    items = sorted(value, key=str) if isinstance(value, set | frozenset) else listed(value, argument)
    files = [path_of(item) for item in items if isinstance(item, os.PathLike)]
    return {argument: [item for item in items if not isinstance(item, os.PathLike)], f"{argument}_files": files}


def _seeds(seeds: Any) -> Given:
    if seeds is None:
        return {}
    if _is_path(seeds):
        return {"seeds": None, "seeds_file": path_of(seeds)}
    if not isinstance(seeds, Mapping):
        raise TypeError(
            f"seeds must be a path, or a dictionary of names and lists of words, not {type(seeds).__name__}"
        )
    return {
        "seeds": [
            (name, words.split() if isinstance(words, str) else listed(words, "seeds")) for name, words in seeds.items()
        ]
    }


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


def reading_arguments(parameters: Mapping[str, Any], sources: Sequence[Source]) -> Given:
    given = {name: parameters[name] for name in ("format", "encoding", "text_column", "id_column")}
    if _is_path(parameters["vocabulary"]):
        if any(source.words is not None for source in sources):
            raise TypeError("for a count matrix, vocabulary must be a list of words, not a path")
        given["vocabulary_file"] = path_of(parameters["vocabulary"])
    return given | {
        "paths": [path for source in sources for path in source.paths or [source.name]],
        "supplied": [source.name for source in sources if source.paths is None],
    }


def training_arguments(parameters: Mapping[str, Any], earlier_algorithm: str | None = None) -> Given:
    """With `earlier_algorithm` they are for an update, whose model has its topics and seeds already."""
    given = {name: value.item() if isinstance(value, np.generic) else value for name, value in parameters.items()}
    given |= {"algorithm": _algorithm(parameters)} | _seeds(parameters["seeds"])
    given |= _word_list(parameters["stopwords"], "stopwords") | _word_list(parameters["dictionary"], "dictionary")
    if earlier_algorithm is not None:
        given |= dict.fromkeys(["n_components", "seeds", "seeds_file"])
    elif parameters["n_components"] is None and parameters["seeds"] is None:
        given["n_components"] = _DEFAULT_TOPICS
    if given["dictionary"] and earlier_algorithm is None and parameters["tokenizer"] in (None, "spaces"):
        raise ValueError('dictionary has no effect on the tokenizer "spaces"; add tokenizer="words" or "weibo"')
    if isinstance(given["random_state"], np.random.RandomState):
        given["random_state"] = given["random_state"].randint(2**31)
    if (given["algorithm"] or earlier_algorithm) != "online-vb":  # scikit-learn passes over them too.
        given |= dict.fromkeys(["batch_size", "learning_decay", "learning_offset"])
    return given


def _cell(value: Any) -> str:
    return " ".join(map(label, value)) if isinstance(value, list | tuple | set | np.ndarray) else label(value)


def pair_arguments(pairs: Any, argument: str) -> Given:
    """A path, pairs of ids, or a table that is laid out as such a file would be."""
    if pairs is None:
        return {}
    if _is_path(pairs):
        return {f"{argument}_file": path_of(pairs)}
    if (names := names_of(pairs)) is not None:
        columns = (map(_cell, values_of(pairs[name])) for name in names)
        return {argument: [list(map(str, names)), *zip(*columns, strict=True)]}
    rows = [listed(pair, f"each of {argument}") for pair in listed(pairs, argument)]
    if any(len(pair) != 2 for pair in rows):
        raise ValueError(f"{argument} must hold pairs: a query's id, then a candidate's")
    return {argument: [("user", "item"), *((label(query), _cell(items)) for query, items in rows)]}
