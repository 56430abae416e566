"""`Categorizer`: a scikit-learn classifier that also learns from unlabelled documents."""

import contextlib
import copy
import inspect
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import Tags

from adlda import _core
from adlda._columns import label
from adlda._documents import Source
from adlda._estimator import Documents, with_options
from adlda._labels import TYPES, GivenLabels, checked_labels, given_labels
from adlda._lda import LDA
from adlda._results import table_of


class Categorizer(ClassifierMixin, LDA):  # type: ignore[misc]
    """Sorts documents into categories, from a few labels, from `seeds`, or from both.

    Each of `y` is a label or a list of labels. None, NaN, "" and the other usual marks mean no label, and so does -1
    unless it is plainly a class. `none_label` marks a document that was checked, and is in no category.

    Unless `exhaustive`, a document may belong to no category: `predict` then gives None, and a row of `predict_proba`
    sums to less than 1. All other parameters and methods are those of `LDA`.
    """

    none_label: Any = None  # An older pickle lacks it.
    _own_labels: dict[str, Any]  # By their spelling. A loaded model has none.

    def __init__(
        self,
        seeds: Any = None,
        exhaustive: bool = False,
        *,
        none_label: Any = None,
        n_components: int | None = None,
        n_jobs: int | None = None,
        verbose: int | None = None,
        evaluate_every: int = -1,
        learning_method: str | None = None,
        **options: Any,
    ) -> None:
        options |= {"seeds": seeds, "exhaustive": exhaustive, "learning_method": learning_method}
        super().__init__(n_components, n_jobs=n_jobs, verbose=verbose, evaluate_every=evaluate_every, **options)
        self.none_label = none_label

    def fit(self, X: Documents, y: Any = None) -> Self:
        """Learns the categories, and the topics of X."""
        return self._fit_labelled(X, self._training_source(X), y)

    def fit_transform(self, X: Documents, y: Any = None) -> NDArray[np.float64]:
        """`fit(X, y).transform(X)`, which gives the topics' shares, also for an iterator."""
        with self._training_source(X).repeatable() as source:
            return self._fit_labelled(X, source, y)._transform(source)

    def update(self, X: Documents, y: Any = None, *, new_topics: int | None = None, keep: float | None = None) -> Self:
        """As `LDA.update`. With labels, the categories are learned again from those and the earlier ones."""
        labels = checked_labels(y, self.none_label, None)
        newer = copy.copy(self)._update(X, new_topics=new_topics, keep=keep, **self._label_options(labels))
        newer._own_labels = vars(self).get("_own_labels", {}) | (labels.own if labels else {})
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
        """Each one's name, examples, cross-validated precision and recall, share of the training text, and words.

        The precision is NaN unless the labels show how often a document of no category gets the tag.
        """
        return table_of(self._fitted().categories(), "name", "examples", "precision", "recall", "share", "words")

    def predict(self, X: Documents) -> NDArray[Any]:
        """Each document's category, or None. If the categories are exhaustive, it is always one of `classes_`."""
        numbers, classes = self._tags(X)[:, -1].astype(int), self._classes()
        if self._model.is_exhaustive:
            numbers[numbers < 0] = np.argsort(classes)[0]  # All are equally likely, and `argmax` takes the first.
        found: NDArray[Any] = (classes if numbers.min(initial=0) >= 0 else np.append(classes, [None]))[numbers]
        return found

    def predict_proba(self, X: Documents) -> NDArray[np.float64]:
        """The probability of each of `classes_`."""
        return self._tags(X)[:, np.argsort(self._classes())]

    def explain(self, X: Documents) -> pd.DataFrame:
        """A row for each document: its category, the confidence, up to three categories with their probabilities,
        the likeliest first, and up to three category_words that most support its category."""
        own: dict[str | None, Any] = dict(zip(self._names(), self._classes().tolist(), strict=True))
        rows = [
            (own.get(category), confidence, [(own[name], share) for name, share in likeliest], words)
            for category, confidence, likeliest, words in self._ask("predict", _core.explain, self._source(X))
        ]
        columns = ["category", "confidence", "categories", "category_words"]
        return pd.DataFrame(rows, columns=columns, dtype=object).astype({"confidence": float})

    def score(self, X: Documents, y: Any = None, sample_weight: Any = None) -> float:
        """The accuracy. Any of a document's labels is right. One that is missing, or no category, asks for None."""
        named, known = _core.read_labels(self._fitted(), given_labels(y).cells), set(self._names())
        truths = [known.intersection(names) for names in named]
        if any(named) and not any(truths):
            raise ValueError(f"no label in y is one of the categories, which are {self.classes_.tolist()}")
        names = dict(zip(self._classes().tolist(), self._names(), strict=True))
        found = self.predict(X).tolist()
        if len(found) != len(truths):
            raise ValueError(f"X has {len(found)} documents, but y has {len(truths)} labels")
        hits = [not truth if own is None else names[own] in truth for own, truth in zip(found, truths, strict=True)]
        return float(np.average(hits, weights=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # On points in a plane, which are no counts of words.
        return tags

    def _label_options(self, labels: GivenLabels | None) -> dict[str, Any]:
        return {"labels": labels, "none_label": None if labels is None else self.none_label}

    def _labels_for(self, source: Source, y: Any) -> GivenLabels | None:
        if y is None and vars(self)["seeds"] is None:
            raise ValueError("Categorizer requires y to be passed, but the target y is None; or give seeds")
        return checked_labels(y, self.none_label, source.size)

    def _fit_labelled(self, X: Documents, source: Source, y: Any) -> Self:
        labels = self._labels_for(source, y)
        self._fit(X, source, **self._label_options(labels))._own_labels = labels.own if labels else {}
        return self

    def _relabel(self, X: Documents, y: Any, seeds: Any) -> Self:
        """Learns the categories again, for the topics that it has."""
        source = self._source(X)
        labels = self._labels_for(source, y)
        options = self._label_options(labels) | {"seeds": seeds, "exhaustive": vars(self)["exhaustive"]}
        self._model = self._ask("label", _core.label, source, **options)
        self._own_labels = labels.own if labels else {}
        return self

    def _names(self) -> list[str]:
        return [category.name for category in self._fitted().categories()]

    def _classes(self) -> NDArray[Any]:
        """In the model's order."""
        names, own = self._names(), vars(self).get("_own_labels", {})
        with contextlib.suppress(ValueError):  # Seeds, or an update, may have added names of another type.
            typed = list(map(TYPES[self._model.label_type], names))
            if list(map(label, typed)) == names:
                own = dict(zip(names, typed, strict=True)) | own
        return np.array([own.get(name, name) for name in names])

    def _tags(self, X: Documents) -> NDArray[np.float64]:
        return self._ask("predict", _core.tag, self._source(X))


vars(Categorizer.__init__)["__signature__"] = with_options(inspect.signature(Categorizer.__init__))
