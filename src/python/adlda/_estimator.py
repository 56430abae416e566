"""The part of `LDA` that scikit-learn knows: parameters, fitting, transforming and pickling."""

import functools
import inspect
import os
from collections.abc import Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from adlda import _core
from adlda._arguments import DEFAULTS, listed_vocabulary, request_for, training_options
from adlda._call import Host
from adlda._columns import names_of
from adlda._documents import Layout, Source, source_of

FilePath: TypeAlias = str | os.PathLike[str]
#: Strings, lists of tokens, a count matrix, a column or table of pandas, Polars or Arrow, or paths.
Documents: TypeAlias = Any

_DERIVED = ("components_", "vocabulary_")


class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    n_jobs: int | None
    verbose: int | None
    vocabulary: Any
    text_column: str
    id_column: str | None
    group_by: str | None
    _model: _core.Model
    _npmi: list[float]  # By topic, on a sample of the training text.
    _columns: list[str] | None  # The words of the count matrix that it was fitted on.

    def __init__(
        self,
        n_components: int | None = None,
        *,
        n_jobs: int | None = None,
        verbose: int | None = None,
        evaluate_every: int = -1,
        learning_method: str | None = None,
        **options: Any,
    ) -> None:
        if unknown := options.keys() - DEFAULTS:
            raise TypeError(f"LDA() got an unexpected keyword argument {min(unknown)!r}")
        # scikit-learn asks that each is kept as it is, and checked only when it is used.
        self.__dict__.update(DEFAULTS | options, n_components=n_components, n_jobs=n_jobs, verbose=verbose)
        self.evaluate_every, self.learning_method = evaluate_every, learning_method

    def fit(self, X: Documents, y: object = None) -> Self:
        """Learns the topics of X, and returns this estimator. If it fails or is interrupted, nothing has changed."""
        return self._fit(X, self._training_source(X))

    def fit_transform(self, X: Documents, y: object = None) -> NDArray[np.float64]:
        """`fit(X).transform(X)`, also for an iterator that can be read only once."""
        with self._training_source(X).repeatable() as source:
            self._fit(X, source)
            return self._transform(source)

    def partial_fit(self, X: Documents, y: object = None) -> Self:
        """The first time, `fit`. After that, `update` in place, with no new topics."""
        return self._update(X, is_epoch=True, new_topics=0) if self.__sklearn_is_fitted__() else self.fit(X)

    def transform(self, X: Documents) -> NDArray[np.float64]:
        """The topics' shares: a row for each document, which sums to 1.

        A document with no known word has the prior's shares. A row depends only on the model and its own document.
        """
        return self._transform(self._source(X))

    @functools.cached_property
    def vocabulary_(self) -> list[str]:
        """The words of the columns of `components_`: a count matrix's own, or else the commonest first."""
        model = self._fitted()
        return model.words() if self._columns is None else list(self._columns)

    @functools.cached_property
    def components_(self) -> NDArray[np.float64]:
        """Each topic's counts of the words, plus their prior. It is dense, and is made only when asked for."""
        return Host().run(_core.components, self._fitted(), self.vocabulary_)

    @property
    def doc_topic_prior_(self) -> NDArray[np.float64]:
        """Alpha, for each topic."""
        return np.array(self._fitted().alpha)

    @property
    def topic_word_prior_(self) -> float:
        """Beta."""
        return self._fitted().beta

    @property
    def _n_features_out(self) -> int:
        return self._fitted().num_topics

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """The model is pickled as the bytes of its file, which every later version reads."""
        state = {name: value for name, value in vars(self).items() if name not in _DERIVED}
        if "_model" in state:
            state["_model"] = Host().run(_core.to_bytes, state["_model"])
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = vars(Estimator()) | state  # A parameter that is newer than the pickle has its default.
        if "_model" in state:
            try:
                state["_model"] = Host().run(_core.from_bytes, bytes(state["_model"]))
            except ValueError as error:
                raise ValueError(str(error).replace("the stream", "the pickle")) from None
        self.__dict__.update(state)

    def __copy__(self) -> Self:
        """Shares the model, which never changes."""
        copy = object.__new__(type(self))
        # set_output and set_params change their containers in place.
        state = {name: value for name, value in vars(self).items() if name not in _DERIVED}
        copy.__dict__.update((name, v.copy() if isinstance(v, dict | list | set) else v) for name, v in state.items())
        return copy

    def __dir__(self) -> list[str]:
        """scikit-learn's diagram fetches every attribute that is listed, and these two are large."""
        names = (name for name in object.__dir__(self) if name not in _DERIVED or name in vars(self))
        return [name for name in names if hasattr(self, name)]

    def _fitted(self) -> _core.Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model

    def _adopt(self, model: _core.Model, npmi: list[float], columns: list[str] | None) -> Self:
        for name in _DERIVED + (("n_features_in_", "feature_names_in_") if columns is None else ()):
            self.__dict__.pop(name, None)
        self._model, self._npmi, self._columns = model, npmi, columns
        if columns is not None:
            self.n_features_in_ = len(columns)
        return self

    def _host(self, title: str, *sources: Source) -> Host:
        jobs = -1 if self.n_jobs is None else self.n_jobs
        if not isinstance(jobs, int | np.integer) or not 0 < abs(int(jobs)) <= 1024:
            raise ValueError(f"n_jobs must be None, or a whole number from -1024 to 1024 other than 0, not {jobs!r}")
        is_brief = title in ("transform", "tokenize", "predict") and sources[0].is_brief
        return Host(title, sources, int(jobs), self.verbose, is_brief)

    def _named_columns(self, X: Any, width: int) -> list[str] | None:
        words, names = listed_vocabulary(self.vocabulary), names_of(X)
        if words is not None and len(words) != width:
            raise ValueError(f"vocabulary has {len(words)} words, but the count matrix has {width} columns")
        if not names or not all(isinstance(name, str) for name in names):
            return words
        return names if words is None or set(names) == set(words) else words

    def _known_columns(self, X: Any, width: int) -> list[str]:
        if self._columns is not None:
            names = names_of(X)
            if names and names != self._columns and sorted(names, key=str) == sorted(self._columns):
                return names
            validate_data(self, X, reset=False, skip_check_array=True)
        if words := self._columns or self._named_columns(X, width):
            return words
        raise ValueError("this model does not know the words of a count matrix's columns; give them as `vocabulary`")

    def _training_source(self, X: Documents, wants_ids: bool = False) -> Source:
        layout = Layout(self.text_column, self.id_column, wants_ids, ("group_by", self.group_by))
        return source_of(X, "X", layout, lambda X, width: self._named_columns(X, width) or list(map(str, range(width))))

    def _source(self, X: Documents, name: str = "X", **layout: Any) -> Source:
        self._fitted()
        wanted = Layout(self.text_column, self.id_column, **layout)
        return source_of(X, name, wanted, self._known_columns)

    def _timed_source(self, X: Documents, time_column: str | None, time_zone: str | None) -> Source:
        return self._source(X, wants_ids=True, time_column=time_column, keeps_own_clocks=time_zone is None)

    def _request(self, job: str, sources: Sequence[Source], **options: Any) -> _core.Request:
        return request_for(job, vars(self), sources, **options)

    def _fit(self, X: Documents, source: Source, **options: Any) -> Self:
        request = self._request("fit", [source], **training_options(vars(self)), **options)
        model, scores, self.n_iter_ = self._host("fit", source).run(_core.fit, request, None)
        if source.words is not None:
            validate_data(self, X, skip_check_array=True)
        return self._adopt(model, [score.npmi for score in scores], source.words)

    def _update(self, X: Documents, is_epoch: bool = False, **options: Any) -> Self:
        source = self._source(X, group=("group_by", self.group_by))
        request = self._request("fit", [source], **training_options(vars(self), self._model.algorithm), **options)
        if is_epoch:
            request.allow_repeated_text()
        model, scores, self.n_iter_ = self._host("update", source).run(_core.fit, request, self._model)
        return self._adopt(model, [score.npmi for score in scores], source.words)

    def _transform(self, source: Source) -> NDArray[np.float64]:
        return self._host("transform", source).run(
            _core.transform, self._request("transform", [source]), self._model, source.size or 0
        )


def with_options(signature: inspect.Signature) -> inspect.Signature:
    """scikit-learn, `help` and notebooks learn an estimator's parameters from its signature."""
    own = list(signature.parameters.values())[:-1]
    more = (name for name in DEFAULTS if name not in signature.parameters)
    keyword = inspect.Parameter.KEYWORD_ONLY
    return signature.replace(
        parameters=own + [inspect.Parameter(name, keyword, default=DEFAULTS[name]) for name in more]
    )


vars(Estimator.__init__)["__signature__"] = with_options(inspect.signature(Estimator.__init__))
