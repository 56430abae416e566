"""What `LDA.recommend` and `Recommender` share: reading queries and candidates, and the table of lists."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from adlda import _core
from adlda._arguments import listed
from adlda._call import Host
from adlda._columns import label
from adlda._documents import Source
from adlda._estimator import Documents, Estimator
from adlda._results import table_of

_COLUMNS = ["query", "id", "rank", "score", "topics", "words", "because", "popular"]
_FEW = 32


def labels_of(values: Any, argument: str) -> list[str]:
    return list(map(label, listed(values, argument)))


class Matching:
    """`reader`'s parameters and `layout` say how tables and files are read."""

    def __init__(self, reader: Estimator, layout: dict[str, Any]) -> None:
        self._reader, self._layout = reader, layout

    def _host(self, title: str, *sources: Source, size: int | None = None) -> Host:
        host = self._reader._host(title, *sources)
        host.is_brief = size is not None and size <= _FEW
        return host

    def _side(
        self,
        X: Documents,
        name: str,
        group: tuple[str, str | None],
        times: Any,
        needs_ids: bool,
        numbers_rows: bool = True,
    ) -> Source:
        def other_id_column(table: str, names: list[str]) -> str | None:
            request = self._reader._request("index", [], item_column=self._layout.get("item_column"))
            column = _core.other_id_column(table, names, request)
            others = {name.casefold() for name in names} - {self._reader.text_column.casefold(), str(times).casefold()}
            if column is None and others and len(names) > 1:
                Host().warn(f"{table} has no column of ids, so its rows are named by their numbers; see `id_column`")
            return column

        layout = {"time_column": times, "needs_times": False, "other_id_column": other_id_column if needs_ids else None}
        if name != "queries":
            layout |= {"wants_authors": True, "author_column": self._layout.get("author_column")}
        return self._reader._source(X, name, group=group, wants_ids=True, numbers_rows=numbers_rows, **layout)

    def _answer(
        self,
        source: _core.Index | _core.Model,
        queries: Documents,
        candidates: Documents,
        group_for_by: str | None,
        group_from_by: str | None,
        *,
        users: Iterable[Any] | None = None,
        allow: Iterable[Any] | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """An index has its own candidates, and a model is given some."""
        layout = {} if candidates is None else self._layout
        sides = [("queries", queries, "group_for_by", group_for_by)] * (queries is not None)
        sides += [("candidates", candidates, "group_from_by", group_from_by)] * (candidates is not None)
        has_log = any(options.get(name) is not None for name in ("clicks", "exclude", "truth"))
        sources = [
            self._side(X, name, (key, group), layout.get("time_column"), has_log and name == "candidates")
            for name, X, key, group in sides
        ]
        if any(len(side.paths or ()) > 1 for side in sources):
            raise ValueError("queries and candidates must each be one path, which may be a folder")
        if queries is not None and queries is candidates and sources[0].is_once:
            raise ValueError("queries and candidates are one iterator, which can be read only once; give a list")
        groups = {"group_for_by": group_for_by, "group_from_by": group_from_by}
        request = self._reader._request("recommend", sources, **layout, **groups, **options)
        own_users = {} if users is None else {label(user): user for user in listed(users, "users")}
        if users is not None:
            request.set_users(list(own_users))
        if allow is not None:
            request.allow_only(labels_of(allow, "allow"))
        if queries is not None and sources[0].paths is None and sources[0].ids is None:
            request.mark_numbered_queries()
        if queries is candidates:
            request.mark_one_source()
        size = len(own_users) if users is not None else sources[0].size if sources and candidates is None else None
        host = self._host("recommend", *sources, size=size)
        lists, quality, are_integers = host.run(_core.recommend, request, source, queries is not None)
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
