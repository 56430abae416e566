"""`Categorizer`: a scikit-learn classifier that also learns from unlabelled documents."""

import copy
import inspect
from collections.abc import Sized
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from adlda import _core
from adlda._columns import label, values_of
from adlda._estimator import Documents, with_options
from adlda._lda import LDA
from adlda._results import table_of


class Categorizer(ClassifierMixin, LDA):  # type: ignore[misc]
    """Sorts documents into categories, from a few labels, from `seeds`, or from both.

    In `y`, None, NaN and "" mean no label. Unless `exhaustive`, a document may belong to no category: `predict` then
    gives None, and a row of `predict_proba` sums to less than 1. All other parameters and methods are those of `LDA`.
    """

    _own_labels: dict[str, Any]  # By their spelling. A loaded model has none.

    def __init__(
        self,
        seeds: Any = None,
        exhaustive: bool = False,
        *,
        n_components: int | None = None,
        n_jobs: int | None = None,
        verbose: int | None = None,
        evaluate_every: int = -1,
        learning_method: str | None = None,
        **options: Any,
    ) -> None:
        options |= {"seeds": seeds, "exhaustive": exhaustive, "learning_method": learning_method}
        super().__init__(n_components, n_jobs=n_jobs, verbose=verbose, evaluate_every=evaluate_every, **options)

    def fit(self, X: Documents, y: Any = None) -> Self:
        """Learns the categories, and the topics of X."""
        if y is None and vars(self)["seeds"] is None:
            raise ValueError("Categorizer requires y to be passed, but the target y is None; or give seeds")
        labels, own = _checked(X, y)
        self._fit(X, self._training_source(X, categories=labels))._own_labels = own
        return self

    def fit_transform(self, X: Documents, y: Any = None) -> NDArray[np.float64]:
        """`fit(X, y).transform(X)`, which gives the topics' shares."""
        return self.fit(X, y).transform(X)

    def update(self, X: Documents, y: Any = None, *, new_topics: int | None = None, keep: float | None = None) -> Self:
        """As `LDA.update`. With labels, the categories are learned again from those and the earlier ones."""
        labels, own = _checked(X, y)
        newer = copy.copy(self)._update(X, categories=labels, new_topics=new_topics, keep=keep)
        newer._own_labels = vars(self).get("_own_labels", {}) | own
        return newer

    @property
    def partial_fit(self) -> Any:
        """Not offered, since scikit-learn's takes every class at the first call. See `update`."""
        raise AttributeError("Categorizer has no partial_fit; use update")

    @property
    def classes_(self) -> NDArray[Any]:
        """The categories, sorted."""
        return np.sort(self._classes())

    def categories(self) -> pd.DataFrame:
        """Each one's name, examples, cross-validated precision and recall, share of the training text, and words."""
        return table_of(self._fitted().categories(), "name", "examples", "precision", "recall", "share", "words")

    def predict(self, X: Documents) -> NDArray[Any]:
        """Each document's category, or None."""
        numbers, classes = self._tags(X)[:, -1].astype(int), self._classes()
        found: NDArray[Any] = (classes if numbers.min(initial=0) >= 0 else np.append(classes, [None]))[numbers]
        return found

    def predict_proba(self, X: Documents) -> NDArray[np.float64]:
        """The probability of each of `classes_`."""
        return self._tags(X)[:, np.argsort(self._classes())]

    def score(self, X: Documents, y: Any = None, sample_weight: Any = None) -> float:
        """The accuracy. A label that is missing, or no category, asks for None."""
        known = set(map(label, self._classes()))
        truths = (text if text in known else "" for text in map(label, values_of(y)))
        hits = [label(found) == truth for found, truth in zip(self.predict(X).tolist(), truths, strict=True)]
        return float(np.average(hits, weights=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # On points in a plane, which are no counts of words.
        return tags

    def _classes(self) -> NDArray[Any]:
        """In the model's order."""
        own = vars(self).get("_own_labels", {})
        return np.array([own.get(category.name, category.name) for category in self._fitted().categories()])

    def _tags(self, X: Documents) -> NDArray[np.float64]:
        return self._ask("predict", _core.tag, self._source(X))


def _checked(X: Documents, y: Any) -> tuple[list[str] | None, dict[str, Any]]:
    """The labels as text, and the user's own value for each."""
    if y is None:
        return None, {}
    values = column_or_1d(np.asarray(y, dtype=object), warn=True).tolist()
    labels = [label(value).strip() for value in values]
    own = {text: value for text, value in zip(labels, values, strict=True) if text}
    if not own:
        raise ValueError("Input y contains NaN or nothing but other missing labels")
    check_classification_targets(np.array([*own.values()] * 2))
    size = X.shape[0] if hasattr(X, "shape") else len(X) if isinstance(X, Sized) else len(labels)
    if size != len(labels):
        raise ValueError(f"X has {size} documents, but y has {len(labels)} labels")
    return labels, own


vars(Categorizer.__init__)["__signature__"] = with_options(inspect.signature(Categorizer.__init__))
