"""Stored files, as the objects that they hold."""

import math
from typing import Any

from adlda import _core
from adlda._arguments import listed_vocabulary
from adlda._call import Host
from adlda._categorizer import Categorizer
from adlda._documents import path_of
from adlda._estimator import FilePath
from adlda._lda import LDA
from adlda._recommender import Recommender


def load(path: FilePath, **parameters: Any) -> Any:
    """Reads a model or a run's folder as an `LDA` or a `Categorizer`, or an index as a `Recommender`.

    `parameters` are those of `LDA`, such as `n_jobs`, or the `vocabulary` of the count matrices that it is to take.
    """
    if _core.is_index(path_of(path)):
        return Recommender._from_file(path, parameters, is_copy=True)
    return as_estimator(Host().run(_core.load, path_of(path)), parameters)


def as_estimator(model: _core.Model, parameters: dict[str, Any]) -> LDA:
    known: dict[str, Any] = {
        "n_components": model.num_topics,
        "algorithm": model.algorithm,
        "tokenizer": model.tokenizer,
    }
    if model.categories():
        known |= {"exhaustive": model.was_told_exhaustive, "none_label": model.none_label or None}
    estimator = (Categorizer if model.categories() else LDA)(**known | parameters)
    return estimator._adopt(model, [math.nan] * model.num_topics, listed_vocabulary(estimator.vocabulary))
