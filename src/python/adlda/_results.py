"""What has more than one table, or is a page."""

import dataclasses
import html
import os
from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from adlda import _core
from adlda._call import Host
from adlda._documents import path_of


@dataclasses.dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's scores on some text. The means are over the topics that are not hidden or merged."""

    pmi: float
    pmi_median: float
    npmi: float
    umass: float
    diversity: float
    #: By document completion. NaN if no document has two known tokens.
    perplexity: float
    #: Groups of topics that are much alike, fit for `edit(merge=...)`.
    duplicates: list[list[int]]
    #: Topics that say little, fit for `edit(hide=...)`.
    filler: list[int]
    #: Each topic's scores and words.
    topics: pd.DataFrame = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True, eq=False)
class Trends:
    """Topics over time. A period stands as the time at which it starts."""

    #: The mean of the mixes: a row for each period that has documents, and a column for each topic.
    shares: pd.DataFrame
    #: By period, their number.
    documents: pd.Series
    #: period, topic, name, score, share, usual_share, headline, words, examples and also, the strongest first.
    bursts: pd.DataFrame
    _stored: bytes = dataclasses.field(default=b"{}", repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the JSON of `adlda trends`, which later posts can be added to."""
        Host().run(_core.save_page, self._stored.decode(), path_of(path))


@dataclasses.dataclass(frozen=True)
class Report:
    """One page that needs no network. A notebook shows it inline."""

    html: str = dataclasses.field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the page to a file."""
        Host().run(_core.save_page, self.html, path_of(path))

    def _repr_html_(self) -> str:
        # Without the base, a link to a topic would load the notebook's own address into the frame.
        page = html.escape(self.html.replace("<head>", '<head><base href="about:srcdoc">', 1))
        style = "width: 100%; height: 820px; border: 0"
        return (
            f'<iframe title="Topics" sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{page}"></iframe>'
        )


def table_of(results: Iterable[object], *fields: str) -> pd.DataFrame:
    return pd.DataFrame([[getattr(result, field) for field in fields] for result in results], columns=list(fields))


def trends_of(found: _core.Trends, own_ids: Callable[[list[str]], Any]) -> Trends:
    starts, documents, shares = zip(*found.periods(), strict=True)
    periods = pd.to_datetime(starts, unit="s").rename("period")
    events = found.events
    bursts = table_of([event.burst for event in events], "start", "topic", "score", "share", "usual_share")
    bursts.insert(0, "period", pd.to_datetime(bursts.pop("start"), unit="s"))
    bursts.insert(2, "name", bursts["topic"].map(dict(enumerate(found.names))))
    bursts = bursts.join(table_of([event.story for event in events], "headline", "words"))
    ids = iter(own_ids([post.id for event in events for post in event.story.examples]))
    bursts["examples"] = [[next(ids) for _ in event.story.examples] for event in events]
    related = [[(pd.Timestamp(each.start, unit="s"), each.topic) for each in event.related_bursts] for event in events]
    bursts["also"] = pd.Series(related, dtype=object)
    return Trends(
        pd.DataFrame(shares, index=periods, dtype=float).rename_axis(columns="topic"),
        pd.Series(documents, index=periods, name="documents"),
        bursts,
        found.stored(),
    )
