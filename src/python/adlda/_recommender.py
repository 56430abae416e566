"""`Recommender`: a live index of posts and clicks."""

import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any, Self

import pandas as pd

from adlda import _core
from adlda._arguments import listed
from adlda._call import Host
from adlda._columns import label, names_of, values_of
from adlda._documents import Source, path_of
from adlda._estimator import Documents, Estimator, FilePath
from adlda._results import table_of

LAYOUT_PARAMETERS = (
    "time_column",
    "time_zone",
    "time_format",
    "year",
    "user_column",
    "item_column",
    "event_column",
    "events",
)
_TIME_COLUMNS = ("time", "timestamp", "date", "datetime")
_HALF_LIVES = ("popular_half_life", "own_half_life")
_COLUMNS = ["query", "id", "rank", "score", "topics", "words", "because", "popular"]
_DAY, _FEW = 86_400, 32


def _labels(values: Any, argument: str) -> list[str]:
    return list(map(label, listed(values, argument)))


class Recommender:
    """Recommends by words, topics and clicks. Any threads may change and query it at once.

    Parameters
    ----------
    model
        A fitted `LDA`. Its parameters say how tables and files are read, and how many threads work.
    weights
        Those of another `Recommender`, to keep. Otherwise they are learned whenever the clicks have doubled.
    id_column, time_column, time_zone, time_format, year, user_column, item_column, event_column, events
        As for `adlda recommend`. By default, a table's column named time, timestamp, date or datetime has the times.
    """

    def __init__(self, model: Estimator, *, weights: Mapping[str, float] | None = None, **layout: Any) -> None:
        if not isinstance(model, Estimator):
            raise TypeError(f"model must be a fitted LDA, not {type(model).__name__}")
        id_column = layout.pop("id_column", model.id_column)
        if unknown := layout.keys() - LAYOUT_PARAMETERS:
            raise TypeError(f"Recommender() got an unexpected keyword argument {min(unknown)!r}")
        self.model, self._layout, self._index = model.__copy__(), layout, _core.Index(model._fitted())
        self.model.id_column = id_column
        if weights is not None:
            parts, half_lives = ([float(weights[name]) for name in names] for names in (_core.signals, _HALF_LIVES))
            if not (min(parts) >= 0 and 0 < sum(parts) < math.inf and all(days > 0 for days in half_lives)):
                raise ValueError("weights must not be negative or all 0, and half-lives must be above 0")
            self._index.fix_blend((parts, half_lives[0] * _DAY, half_lives[1] * _DAY))

    @property
    def weights(self) -> dict[str, float]:
        """Those of the parts of the score, and two half-lives in days."""
        parts, *seconds = self._index.blend()
        half_lives = {name: value / _DAY for name, value in zip(_HALF_LIVES, seconds, strict=True)}
        return dict(zip(_core.signals, parts, strict=True)) | half_lives

    def add(self, posts: Documents, *, group_by: str | None = None) -> Self:
        """Adds posts, each in the place of any with its id, or none of them if one is bad.

        An id is from the table's id column, or else the pandas index, or else the number of posts before it.
        """
        named = (name for name in names_of(posts) or () if str(name).casefold() in _TIME_COLUMNS)
        column = self._layout.get("time_column") or next(named, None)
        source = self._side(posts, "posts", ("group_by", group_by), column, True, self._index.num_posts())
        ids = source.ids if source.groups is None else source.groups
        are_integers = source.paths is None and (
            ids is None or all(isinstance(value, numbers.Integral) for value in values_of(ids))
        )
        request = self.model._request("index", [source], **self._layout | {"time_column": column}, group_by=group_by)
        self._host("add", source, size=source.size).run(_core.add, request, self._index, are_integers)
        return self

    def click(self, log: Any) -> Self:
        """Adds clicks: a table, a path, or rows of a user, an item and perhaps a time. Add their items first."""
        request = self.model._request("index", [], **self._layout, clicks=log)
        size = len(log) if hasattr(log, "__len__") and not isinstance(log, str) else None
        self._host("click", size=size).run(_core.click, request, self._index)
        return self

    def remove(self, ids: Iterable[Any]) -> Self:
        """Removes these posts with their clicks. An id that it lacks is passed over."""
        self._index.remove(_labels(ids, "ids"))
        return self

    def expire(self, before: Any) -> Self:
        """Removes the posts and clicks that have an earlier time. One without a zone is in `time_zone`, or UTC."""
        request = self.model._request("index", [], time_zone=self._layout.get("time_zone"))
        Host().run(_core.expire, request, self._index, label(before))
        return self

    def learn(self) -> Self:
        """Weights the words and learns `weights` now, as `adlda index` does."""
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
        return self._answer(queries, None, group_for_by, None, users=users, allow=allow, **options)

    def save(self, path: FilePath) -> None:
        """Writes an index with the model in it, which `adlda.load` and `adlda recommend` read."""
        Host().run(_core.save_index, self._index, path_of(path))

    def _adopt(self, index: _core.Index) -> Self:
        self._index = index
        return self

    def _host(self, title: str, *sources: Source, size: int | None = None) -> Host:
        host = self.model._host(title, *sources)
        host.is_brief = size is not None and size <= _FEW
        return host

    def _side(
        self, X: Documents, name: str, group: tuple[str, str | None], times: Any, needs_ids: bool, first_id: int = 0
    ) -> Source:
        def other_id_column(table: str, names: list[str]) -> str | None:
            request = self.model._request("index", [], item_column=self._layout.get("item_column"))
            column = _core.other_id_column(table, names, request)
            others = {name.casefold() for name in names} - {self.model.text_column.casefold(), str(times).casefold()}
            if column is None and others and len(names) > 1:
                Host().warn(f"{table} has no column of ids, so its rows are named by their numbers; see `id_column`")
            return column

        layout = {"time_column": times, "needs_times": False, "other_id_column": other_id_column if needs_ids else None}
        return self.model._source(X, name, group=group, wants_ids=True, first_id=first_id, **layout)

    def _answer(
        self,
        queries: Documents,
        candidates: Documents,
        group_for_by: str | None,
        group_from_by: str | None,
        *,
        users: Iterable[Any] | None = None,
        allow: Iterable[Any] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """Any `candidates` are added first."""
        layout = {} if candidates is None else self._layout
        sides = [("queries", queries, "group_for_by", group_for_by)] * (queries is not None)
        sides += [("candidates", candidates, "group_from_by", group_from_by)] * (candidates is not None)
        has_log = any(options.get(name) is not None for name in ("clicks", "exclude", "truth"))
        sources = [
            self._side(X, name, (key, group), layout.get("time_column"), has_log and name == "candidates")
            for name, X, key, group in sides
        ]
        if any(len(source.paths or ()) > 1 for source in sources):
            raise ValueError("queries and candidates must each be one path, which may be a folder")
        if queries is not None and queries is candidates and sources[0].is_once:
            raise ValueError("queries and candidates are one iterator, which can be read only once; give a list")
        groups = {"group_for_by": group_for_by, "group_from_by": group_from_by}
        request = self.model._request("recommend", sources, **layout, **groups, **options)
        own_users = {} if users is None else {label(user): user for user in listed(users, "users")}
        if users is not None:
            request.set_users(list(own_users))
        if allow is not None:
            request.allow_only(_labels(allow, "allow"))
        if queries is candidates:
            request.mark_one_source()
        size = len(own_users) if users is not None else sources[0].size if sources and candidates is None else None
        host = self._host("recommend", *sources, size=size)
        lists, quality, are_integers = host.run(_core.recommend, request, self._index, queries is not None)
        if options["truth"] is not None:
            return _quality_table(quality)

        def own_ids(spelt: list[str]) -> list[Any]:
            if candidates is not None:
                return sources[-1].own_ids(spelt)
            return list(map(int, spelt)) if are_integers else spelt

        asked = [each.query for each in lists for _ in each.matches]
        matches = [match for each in lists for match in each.matches]
        reasons = iter(own_ids([own for match in matches for own in match.because]))
        columns = (
            [own_users.get(user, user) for user in asked] if queries is None else sources[0].own_ids(asked),
            own_ids([match.id for match in matches]),
            [rank for each in lists for rank in range(1, len(each.matches) + 1)],
            *([getattr(match, field) for match in matches] for field in ("score", "topics", "words")),
            [[next(reasons) for _ in match.because] for match in matches],
            [match.is_popular for match in matches],
        )
        width = len(_COLUMNS) if candidates is None or options["clicks"] is not None else _COLUMNS.index("because")
        return pd.DataFrame(list(zip(*columns[:width], strict=True)), columns=_COLUMNS[:width])


def _quality_table(quality: _core.TruthResult) -> pd.DataFrame:
    if not quality.with_clicks:
        return table_of(quality.by_weight, "topic_weight", "recall", "ndcg")
    table = table_of([quality.by_weight[0], quality.by_weight[-1], *quality.with_clicks], "recall", "ndcg")
    return table.set_axis(pd.Index(["words", "topics", *_core.click_rows], name="score")).reset_index()
