"""`Recommender`: a live index of posts and clicks."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn, Self

import pandas as pd

from adlda import _core
from adlda._arguments import settings_of
from adlda._call import Host
from adlda._columns import label, names_of, values_of
from adlda._documents import is_row_numbers, path_of
from adlda._estimator import Documents, Estimator, FilePath
from adlda._matching import Matching, labels_of

LAYOUT_PARAMETERS = (
    "time_column",
    "time_zone",
    "time_format",
    "year",
    "user_column",
    "item_column",
    "event_column",
    "events",
    "author_column",
)
_TIME_COLUMNS = ("time", "timestamp", "date", "datetime")
_HALF_LIVES = ("popular_half_life", "own_half_life")


def _check_model(model: Any) -> None:
    if not isinstance(model, Estimator):
        raise TypeError(f"model must be a fitted LDA, not {type(model).__name__}")


class Recommender(Matching):
    """Recommends by words, topics and clicks. Any threads may change and query it at once.

    This makes an empty index in memory, and `open` uses a file.

    Parameters
    ----------
    model
        A fitted `LDA`. Its parameters say how tables and files are read, and how many threads work.
    weights
        Those of another `Recommender`, to keep. Otherwise they are learned whenever the clicks have doubled.
    id_column, time_column, time_zone, time_format, year, user_column, item_column, event_column, events, author_column
        As for `adlda recommend`. By default, a table's column named time, timestamp, date or datetime has the times.
    """

    def __init__(self, model: Estimator, *, weights: Mapping[str, float] | None = None, **layout: Any) -> None:
        _check_model(model)
        id_column = layout.pop("id_column", model.id_column)
        if unknown := layout.keys() - LAYOUT_PARAMETERS:
            raise TypeError(f"Recommender() got an unexpected keyword argument {min(unknown)!r}")
        super().__init__(model.__copy__(), layout)
        self._reader.id_column = id_column
        self._index = _core.Index(model._fitted())
        self._model_id = self._index.status().model
        if weights is not None:
            self._index.fix_blend(settings_of(weights))

    @classmethod
    def open(cls, path: FilePath, **parameters: Any) -> Self:
        """Uses an index's file. Each change is on disk when its call returns, and any processes may open one file.

        `parameters` are those of `adlda.load`.
        """
        return cls._from_file(path, parameters, is_copy=False)

    @classmethod
    def _from_file(cls, path: FilePath, parameters: dict[str, Any], is_copy: bool) -> Self:
        from adlda._loading import as_estimator  # noqa: PLC0415 (That module imports this one.)

        layout = {name: parameters.pop(name) for name in LAYOUT_PARAMETERS if name in parameters}
        request = _core.Request("index")
        if layout.get("time_zone") is not None:
            request.set("time_zone", layout["time_zone"])
        self = cls.__new__(cls)
        self._index = Host().run(_core.open_index, request, path_of(path), is_copy)
        self._model_id = self._index.status().model
        Matching.__init__(self, as_estimator(self._index.model(), parameters), layout)
        return self

    def __len__(self) -> int:
        """The number of posts."""
        return self._index.status().posts

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Recommender cannot be pickled; `save` it, and open the file in each process")

    @property
    def model(self) -> Estimator:
        """The index's model, which another process may have changed."""
        if (model_id := self._index.status().model) != self._model_id:
            model = Host().run(_core.stored_model, self._index)
            self._reader = self._reader.__copy__()._adopt(model, [math.nan] * model.num_topics, None)
            self._model_id = model_id
        return self._reader

    def set_model(self, model: Estimator) -> Self:
        """Analyses all posts with any other model. Until that is done, queries go on under the old one."""
        _check_model(model)
        self._host("set_model").run(_core.set_model, self._index, model._fitted())
        reader = model.__copy__()
        reader.text_column, reader.id_column = self._reader.text_column, self._reader.id_column
        self._reader, self._model_id = reader, self._index.status().model
        return self

    @property
    def weights(self) -> dict[str, float]:
        """Those of the parts of the score, then `popular_half_life` in days and `own_half_life` in clicks."""
        weights = self._index.weights()
        return {name: weights[name] for name in (*_core.signals, *_HALF_LIVES)}

    def add(self, posts: Documents, *, group_by: str | None = None) -> Self:
        """Adds posts, each in the place of any with its id, or none of them if one is bad.

        An id is from the table's id column, or else the pandas index, unless that only counts the rows. A post
        without one gets a number that no other post has.
        """
        named = (name for name in names_of(posts) or () if str(name).casefold() in _TIME_COLUMNS)
        column = self._layout.get("time_column") or next(named, None)
        source = self._side(posts, "posts", ("group_by", group_by), column, True, numbers_rows=False)
        ids = source.ids if source.groups is None else source.groups
        are_integers = source.paths is None and (
            ids is None or all(isinstance(value, numbers.Integral) for value in values_of(ids))
        )
        request = self._reader._request("index", [source], **self._layout | {"time_column": column}, group_by=group_by)
        may_replace = not is_row_numbers(source.ids)
        self._host("add", source, size=source.size).run(
            _core.update_index, request, self._index, are_integers, may_replace
        )
        return self

    def click(self, log: Any) -> Self:
        """Adds clicks: a table, a path, or rows of a user, an item and perhaps a time.

        A click on a post that has not arrived yet counts once it does.
        """
        request = self._reader._request("index", [], **self._layout, clicks=log)
        size = len(log) if hasattr(log, "__len__") and not isinstance(log, str) else None
        self._host("click", size=size).run(_core.update_index, request, self._index, False, True)
        return self

    def remove(self, ids: Iterable[Any]) -> Self:
        """Removes these posts with their clicks. An id that it lacks is passed over."""
        self._index.remove(labels_of(ids, "ids"))
        return self

    def expire(self, before: Any) -> Self:
        """Removes the posts and clicks that have an earlier time. One without a zone is in the index's zone."""
        request = self._reader._request("index", [], time_zone=self._layout.get("time_zone"))
        Host().run(_core.expire, request, self._index, label(before))
        return self

    def learn(self) -> Self:
        """Learns `weights` now, as `adlda index` does."""
        self._host("learn").run(_core.learn, self._index)
        return self

    def recommend(
        self,
        queries: Documents = None,
        *,
        users: Iterable[Any] | None = None,
        top: int = 10,
        allow: Iterable[Any] | None = None,
        min_score: float | None = None,
        exclude: Any = None,
        group_for_by: str | None = None,
        topic_weight: float | None = None,
        repeats: str = "drop",
        truth: Any = None,
    ) -> pd.DataFrame:
        """The best posts for texts, for `users`, or else for all who have clicked. See also `LDA.recommend`.

        The columns are query, id, rank, score, topics, words, because (the user's own items that add most) and
        popular (whether that is the main reason). Only the ids in `allow` are offered, if it is given.
        """
        if queries is not None and users is not None:
            raise ValueError("give queries or users; a query is joined to the user with its id")
        options: dict[str, Any] = {"top": top, "min_score": min_score, "exclude": exclude, "truth": truth}
        options |= {"topic_weight": topic_weight, "repeats": repeats}
        return self._answer(self._index, queries, None, group_for_by, None, users=users, allow=allow, **options)

    def save(self, path: FilePath) -> None:
        """Writes an index with the model in it, which `adlda.load` and `adlda recommend` read."""
        Host().run(_core.save_index, self._index, path_of(path))
