"""`LDA`: the estimator, with all that one does with a model."""

import copy
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
from sklearn.utils import estimator_html_repr

from adlda import _core
from adlda._arguments import listed, training_options
from adlda._call import Host, Result
from adlda._columns import label
from adlda._documents import Source, path_of
from adlda._estimator import Documents, Estimator, FilePath
from adlda._matching import Matching
from adlda._results import Evaluation, Report, Trends, table_of, trends_of

if TYPE_CHECKING:
    from adlda._categorizer import Categorizer

_TOPICS_SHOWN = 20


class LDA(Estimator):
    """Latent Dirichlet allocation, by collapsed Gibbs sampling unless another algorithm is named.

    Documents are strings, lists of tokens, a count matrix, a column of pandas, Polars or Arrow, a table of theirs
    with a `text_column`, or `Path`s of files and folders. None and NaN are empty documents. A parameter that is None
    has the default of its flag in `adlda train`, and the same documents and parameters give that command's model.

    Beyond what a command line can say: `seeds` may be a dictionary such as
    ``{"sport": ["足球", "比赛"]}``, `dictionary` and `stopwords` lists of words, and `random_state` a RandomState.
    `vocabulary` may list the words of a count matrix's columns, which are otherwise its columns' names or numbers.

    Parameters
    ----------
    n_jobs : int
        Threads, by default one for each core. -2 is all cores but one.
    verbose : int
        0 hides the progress bar, and 1 shows it even in a log. By default it shows in terminals and notebooks.
    evaluate_every : int
        If above 0, the bar gets the topics' NPMI after every so many sweeps.
    learning_method : {"online", "batch"}
        scikit-learn's names for the algorithms "online-vb" and "batch-vb".
    OPTIONS

    Attributes
    ----------
    components_, vocabulary_, doc_topic_prior_, topic_word_prior_
        See each.
    n_iter_ : int
        The sweeps that training made. A loaded model has none.

    Examples
    --------
    >>> model = LDA(n_components=2, random_state=1).fit(["足球 比赛 进球", "银行 利率 股票"] * 3)
    >>> model.transform(["比赛 足球"]).shape
    (1, 2)
    """

    def topics(self, X: Documents = None, *, words: int = 10) -> pd.DataFrame:
        """A table of the topics that are not hidden or merged: topic, name, share, npmi and words.

        NPMI is on X if it is given, and else on a sample of the training text. A model's file does not hold that, so
        without X it is NaN for a loaded model, and for a topic that others were merged into.
        """
        topics = self._ask("topics", _core.topics, words=words)
        npmi = self._npmi if X is None else self.evaluate(X).topics["npmi"].tolist()
        rows = {topic: (topic, name, share, npmi[topic], top) for topic, name, share, top in topics}
        return pd.DataFrame(rows.values(), index=list(rows), columns=["topic", "name", "share", "npmi", "words"])

    def tokenize(self, X: Documents) -> list[list[str]]:
        """Each document's tokens as the model sees them, those that it does not know included."""
        return self._ask("tokenize", _core.tokenize, self._source(X))

    def evaluate(self, X: Documents, *, words: int = 10) -> Evaluation:
        """Scores the topics' top `words` on X, which should be held-out text, and points out what to `edit`."""
        found = self._ask("evaluate", _core.evaluate, self._source(X), words=words)
        topics = table_of(found.scores, "pmi", "pmi_median", "npmi", "npmi_median", "umass")
        topics["words"] = pd.Series(found.topics)
        mean, review = found.mean, found.review
        scores = mean.pmi, mean.pmi_median, mean.npmi, mean.umass, found.diversity, found.perplexity or math.nan
        return Evaluation(*scores, review.duplicates, review.filler, topics.reset_index(names="topic"))

    def perplexity(self, X: Documents) -> float:
        """How well half of each document predicts its other half; lower is better. It is not scikit-learn's bound."""
        return self.evaluate(X).perplexity

    def score(self, X: Documents, y: object = None) -> float:
        """The log-likelihood of a held-out token, which is minus the logarithm of `perplexity`; higher is better."""
        return -math.log(self.perplexity(X))

    def typical(self, X: Documents, *, top: int = 4) -> pd.DataFrame:
        """Each topic's most typical documents in X, without near-copies: topic, id, share and the start of the text."""
        source = self._source(X, wants_ids=True)
        by_topic = self._ask("typical", _core.typical, source, top=top)
        rows = [(topic, each.id, each.share, each.text) for topic, best in enumerate(by_topic) for each in best]
        table = pd.DataFrame(rows, columns=["topic", "id", "share", "text"])
        return table.assign(id=source.own_ids(table["id"].tolist()))

    def report(
        self,
        X: Documents = None,
        *,
        time_column: str | None = None,
        period: str = "day",
        time_zone: str | None = None,
        time_format: str | None = None,
        year: int | None = None,
        title: str | None = None,
        language: str | None = None,
        trends: Trends | FilePath | None = None,
    ) -> Report:
        """A page to explore the topics. X adds their scores and typical documents, and `time_column` what is rising.

        `trends`, a result of that method or its file, gives what is rising without the posts.
        """
        times: dict[str, Any] = {"time_column": time_column, "time_zone": time_zone}
        if X is None and time_column is not None:
            raise ValueError("time_column needs X, a table")
        sources = [] if X is None else [self._timed_source(X, time_column, time_zone)]
        times |= {"period": period, "time_format": time_format, "year": year}
        request = _with_trends(
            self._request("report", sources, title=title, language=language, **times), "trends", trends
        )
        return Report(self._host("report", *sources).run(_core.report, request, self._fitted()))

    def edit(
        self,
        *,
        name: Mapping[int, str] | None = None,
        merge: Iterable[Iterable[int]] = (),
        hide: Iterable[int] = (),
        show: Iterable[int] = (),
        hide_category: Iterable[str] = (),
        show_category: Iterable[str] = (),
        like: "LDA | None" = None,
    ) -> Self:
        """A new model, as in ``edit(name={7: "football"}, merge=[(3, 9)], hide=[12])``. No topic's number changes.

        Merged topics live on under the first. A hidden one still absorbs its words, but has no share in any document.
        `like` is an older model, whose names, seeds and hiding go to its topics' partners.
        """
        if name is not None and not hasattr(name, "items"):
            raise TypeError(f"name must be a dictionary of topics' numbers and names, not {type(name).__name__}")
        groups = [listed(group, "each group of merge") for group in listed(merge, "merge")]
        names = [] if name is None else list(name.items())
        to_hide = list(filter(None, map(label, listed(hide_category, "hide_category"))))
        to_show = list(filter(None, map(label, listed(show_category, "show_category"))))
        edits = names, groups, listed(hide, "hide"), listed(show, "show"), to_hide, to_show
        model = Host().run(_core.edit, self._fitted(), *edits, None if like is None else _model_of(like, "like"))
        merged = {topic for group in groups for topic in group}
        npmi = [math.nan if topic in merged else score for topic, score in enumerate(self._npmi)]
        return copy.copy(self)._adopt(model, npmi, self._columns)

    def update(self, X: Documents, *, new_topics: int | None = None, keep: float | None = None) -> Self:
        """A new model that has also learned from X. The topics keep their numbers, names and seeds.

        Up to `new_topics`, by default 10, are added for what no old one covers. `keep` is the share of the old
        counts that stays.
        """
        return copy.copy(self)._update(X, new_topics=new_topics, keep=keep)

    def label(
        self, X: Documents, y: Any = None, *, seeds: Any = None, exhaustive: bool | None = None, none_label: Any = None
    ) -> "Categorizer":
        """A `Categorizer` with these topics, whose categories are learned from X and its labels y.

        They replace any that the model has. X should also have documents without a label, to learn from. The other
        arguments are parameters of `Categorizer`, and are this estimator's by default.
        """
        from adlda._categorizer import Categorizer  # It derives from this class.

        self._fitted()
        given = {"seeds": seeds, "exhaustive": exhaustive, "none_label": none_label}
        labelled = Categorizer()
        labelled.__dict__.update(vars(copy.copy(self)) | {name: v for name, v in given.items() if v is not None})
        return labelled._relabel(X, y, seeds)

    def diff(self, newer: "LDA") -> pd.DataFrame:
        """How each topic differs in `newer`. Its status is same, changed, new, faded or gone.

        If the two were trained apart, topics are paired by their words, and `old_topic` is the partner's number.
        """
        changes = Host().run(_core.diff, self._fitted(), _model_of(newer, "newer"))
        fields = "status", "distance", "share_before", "share_after", "words_before", "words_after"
        table = table_of(changes, "topic", *fields, "old_topic").astype({"old_topic": "Int64"})
        return table.astype({"topic": "Int64"}) if table["topic"].hasnans else table

    def trends(
        self,
        X: Documents,
        time_column: str,
        *,
        period: str | None = None,
        time_zone: str | None = None,
        time_format: str | None = None,
        year: int | None = None,
        from_: Trends | FilePath | None = None,
    ) -> Trends:
        """The topics' shares in the table X by hour, day (the default), week, month or year, and their bursts.

        A datetime counts as its own clock shows it, unless a `time_zone` is given. Rows without a time are left out.
        `from_` is an earlier result or its file, which X is added to.
        """
        if not isinstance(time_column, str):
            raise TypeError(f"time_column must be the name of a column, not {type(time_column).__name__}")
        times: dict[str, Any] = {"time_column": time_column, "time_zone": time_zone}
        source = self._timed_source(X, time_column, time_zone)
        request = self._request("trends", [source], period=period, time_format=time_format, year=year, **times)
        found = self._host("trends", source).run(_core.trends, _with_trends(request, "from", from_), self._fitted())
        return trends_of(found, source.own_ids if from_ is None else list)

    def recommend(
        self,
        queries: Documents,
        candidates: Documents,
        *,
        top: int = 10,
        group_for_by: str | None = None,
        group_from_by: str | None = None,
        exclude: Any = None,
        topic_weight: float | None = None,
        repeats: str = "drop",
        half_life: float | None = None,
        time_column: str | None = None,
        time_zone: str | None = None,
        time_format: str | None = None,
        year: int | None = None,
        truth: Any = None,
        clicks: Any = None,
        user_column: str | None = None,
        item_column: str | None = None,
        event_column: str | None = None,
        events: str | Iterable[Any] | None = None,
        min_score: float | None = None,
        allow: Iterable[Any] | None = None,
        weights: Mapping[str, float] | None = None,
        author_column: str | None = None,
    ) -> pd.DataFrame:
        """Each query's best candidates by words and topics: query, id, rank, score, topics and words.

        An id is from the table's id column, or else the pandas index, or else the position from 0.

        Parameters
        ----------
        queries, candidates
            Documents. If they are the same object, no query matches itself.
        group_for_by, group_from_by
            A column of the queries, or of the candidates. Each value, such as a user, is then one profile, and its id.
        exclude
            Pairs of a query's id and a candidate's to leave out: an earlier result, a table with the columns user and
            item, a list or a path.
        topic_weight
            From 0, words alone, to 1, topics alone. The default is a blend.
        repeats
            "drop" lists only the best of near-copies, and "keep" all.
        half_life
            With `time_column`, the days after which a candidate, or a post in a profile, counts half.
        truth
            Pairs that were really chosen. The table is then the lists' recall and nDCG at each topic_weight.
        clicks, user_column, item_column, event_column, events, min_score, allow, weights, author_column
            As for a `Recommender`, which is quicker for more than one call. With clicks, `queries` may be None.
        """
        times: dict[str, Any] = {
            "time_column": time_column,
            "time_zone": time_zone,
            "time_format": time_format,
            "year": year,
        }
        options: dict[str, Any] = {"top": top, "topic_weight": topic_weight, "repeats": repeats, "half_life": half_life}
        options |= {"exclude": exclude, "truth": truth, "min_score": min_score, "clicks": clicks, "weights": weights}
        columns: dict[str, Any] = {"user_column": user_column, "item_column": item_column}
        columns |= {"event_column": event_column, "events": events, "author_column": author_column}
        matching = Matching(self, times | columns)
        return matching._answer(
            self._fitted(), queries, candidates, group_for_by, group_from_by, allow=allow, **options
        )

    def save(self, path: FilePath) -> None:
        """Writes the model's file, which `adlda.load` and the command line read."""
        Host().run(_core.save, self._fitted(), path_of(path))

    def prepare(self, X: Documents, path: FilePath) -> None:
        """Tokenizes X as `fit` would, into a prepared corpus for ``mpirun adlda train``. It needs no fitted model."""
        source = self._training_source(X, wants_ids=True)
        request = self._request("fit", [source], **training_options(vars(self)))
        self._host("prepare", source).run(_core.prepare, request, path_of(path))

    def _ask(self, name: str, job: Callable[..., Result], /, *sources: Source, **options: Any) -> Result:
        return self._host(name, *sources).run(job, self._request(name, sources, **options), self._fitted())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        """Its largest topics, or scikit-learn's diagram if it has none yet."""
        if not self.__sklearn_is_fitted__():
            return str(estimator_html_repr(self))
        topics = self.topics()
        largest = topics.nlargest(_TOPICS_SHOWN, "share")
        largest["words"] = [" ".join(map(_core.value_without_private, words)) for words in largest["words"]]
        table = largest.to_html(index=False, na_rep="", formatters={"share": "{:.1%}".format, "npmi": "{:.2f}".format})
        return f"<p>LDA: the largest {len(largest)} of {len(topics)} topics</p>{table}"


def _model_of(other: object, argument: str) -> _core.Model:
    if not isinstance(other, LDA):
        raise TypeError(f"{argument} must be an LDA, not {type(other).__name__}")
    return other._fitted()


def _with_trends(request: _core.Request, option: str, trends: Trends | FilePath | None) -> _core.Request:
    if isinstance(trends, Trends):
        request.set_trends(trends._stored)
    if trends is not None:
        request.set(option, "the earlier result" if isinstance(trends, Trends) else path_of(trends))
    return request


LDA.__doc__ = inspect.cleandoc(LDA.__doc__ or "").replace(
    "OPTIONS", "\n".join(f"{name} : {description}" for name, _, description in _core.parameters("LDA"))
)
