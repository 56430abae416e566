import enum
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from adlda._call import Host

_Labels: TypeAlias = tuple[list[str], ...]

version: str
signals: list[str]
click_rows: list[str]

class LabelType(enum.Enum):
    text = 0
    integer = 1
    real = 2
    boolean = 3

class Request:
    def __init__(self, job: str, /) -> None: ...
    def set(self, name: str, value: object, /) -> None: ...
    def set_seeds(self, categories: list[tuple[str, list[str]]], /) -> None: ...
    def set_labels(self, cells: list[str], type: LabelType, /) -> None: ...
    def set_words(self, name: str, words: list[str], /) -> None: ...
    def set_pairs(
        self, name: str, names: list[str], has_fixed_names: bool, rows: Sequence[Sequence[str]], /
    ) -> None: ...
    def add_path(self, path: str, /) -> None: ...
    def supply(self, name: str, columns: list[str] | None, /) -> None: ...
    def set_trends(self, stored: bytes, /) -> None: ...
    def allow_repeated_text(self) -> None: ...
    def mark_numbered_queries(self) -> None: ...
    def mark_one_source(self) -> None: ...
    def set_users(self, users: list[str], /) -> None: ...
    def allow_only(self, ids: list[str], /) -> None: ...

class Model:
    algorithm: str
    tokenizer: str
    num_topics: int
    alpha: list[float]
    beta: float
    is_exhaustive: bool
    was_told_exhaustive: bool
    none_label: str
    label_type: LabelType
    def words(self) -> list[str]: ...
    def categories(self) -> list[Category]: ...

class Category:
    name: str
    examples: int
    precision: float
    recall: float
    share: float
    words: list[str]

class DamagedFile(ValueError): ...

class IndexStatus:
    posts: int
    clicks: int
    model: str

class Index:
    def __init__(self, model: Model, /) -> None: ...
    def model(self) -> Model: ...
    def status(self) -> IndexStatus: ...
    def weights(self) -> dict[str, float]: ...
    def fix_blend(self, settings: str, /) -> None: ...
    def add(self, posts: list[tuple[str, str, int | None, str]], /) -> None: ...
    def click(self, clicks: list[tuple[str, str, int]], /) -> None: ...
    def remove(self, ids: list[str], /) -> int: ...
    def list_as_json(self, user: str, text: str, top: int, allow: list[str] | None, min_score: float, /) -> str: ...

class Coherence:
    pmi: float
    pmi_median: float
    npmi: float
    npmi_median: float
    umass: float

class Review:
    duplicates: list[list[int]]
    filler: list[int]

class Evaluation:
    topics: list[list[str]]
    scores: list[Coherence]
    mean: Coherence
    diversity: float
    perplexity: float | None
    review: Review

class TopicChange:
    topic: int | None
    old_topic: int | None
    status: str
    distance: float
    share_before: float
    share_after: float
    words_before: list[str]
    words_after: list[str]

class TypicalDocument:
    id: str
    share: float
    text: str

class Burst:
    start: int
    topic: int
    score: float
    share: float
    usual_share: float

class Story:
    headline: str
    words: list[str]
    examples: list[TypicalDocument]

class Event:
    burst: Burst
    story: Story
    related_bursts: list[Burst]

class Trends:
    events: list[Event]
    names: list[str]
    def periods(self) -> list[tuple[int, int, list[float]]]: ...
    def stored(self) -> bytes: ...

class Match:
    id: str
    score: float
    topics: list[int]
    words: list[str]
    because: list[str]
    is_popular: bool

class RecommendedList:
    query: str
    matches: list[Match]

class ListQuality:
    topic_weight: float
    recall: float
    ndcg: float

class TruthResult:
    by_weight: list[ListQuality]
    with_clicks: list[ListQuality]

def parameters(job: str, /) -> list[tuple[str, Any, str]]: ...
def pack_texts(name: str, first: int, labels: _Labels, documents: list[Any], pandas_missing: object, /) -> bytes: ...
def pack_counts(
    name: str,
    first: int,
    labels: _Labels,
    starts: NDArray[np.int64],
    columns: NDArray[np.int64],
    counts: NDArray[np.float64],
    num_columns: int,
    /,
) -> bytes: ...
def fit(host: Host, request: Request, earlier: Model | None, /) -> tuple[Model, list[Coherence], int]: ...
def prepare(host: Host, request: Request, path: str, /) -> int: ...
def load(host: Host, path: str, /) -> Model: ...
def save(host: Host, model: Model, path: str, /) -> None: ...
def save_page(host: Host, page: str, path: str, /) -> None: ...
def to_bytes(host: Host, model: Model, /) -> bytes: ...
def from_bytes(host: Host, stored: bytes, /) -> Model: ...
def edit(
    host: Host,
    model: Model,
    names: object,
    merges: object,
    hidden: object,
    shown: object,
    hidden_categories: list[str],
    shown_categories: list[str],
    like: Model | None,
    /,
) -> Model: ...
def tag(host: Host, request: Request, model: Model, /) -> NDArray[np.float64]: ...
def explain(
    host: Host, request: Request, model: Model, /
) -> list[tuple[str | None, float, list[tuple[str, float]], list[str]]]: ...
def label(host: Host, request: Request, model: Model, /) -> Model: ...
def read_labels(model: Model, cells: list[str], /) -> list[list[str]]: ...
def components(host: Host, model: Model, words: list[str], /) -> NDArray[np.float64]: ...
def transform(host: Host, request: Request, model: Model, expected_rows: int, /) -> NDArray[np.float64]: ...
def tokenize(host: Host, request: Request, model: Model, /) -> list[list[str]]: ...
def topics(host: Host, request: Request, model: Model, /) -> list[tuple[int, str, float, list[str]]]: ...
def evaluate(host: Host, request: Request, model: Model, /) -> Evaluation: ...
def diff(host: Host, before: Model, after: Model, /) -> list[TopicChange]: ...
def trends(host: Host, request: Request, model: Model, /) -> Trends: ...
def typical(host: Host, request: Request, model: Model, /) -> list[list[TypicalDocument]]: ...
def report(host: Host, request: Request, model: Model, /) -> str: ...
def analyses_as_json(model: Model, texts: list[str], /) -> list[str]: ...
def update_index(host: Host, request: Request, index: Index, has_integer_ids: bool, may_replace: bool, /) -> None: ...
def stored_model(host: Host, index: Index, /) -> Model: ...
def set_model(host: Host, index: Index, model: Model, /) -> None: ...
def learn(host: Host, index: Index, /) -> None: ...
def expire(host: Host, request: Request, index: Index, before: str, /) -> None: ...
def recommend(
    host: Host, request: Request, source: Index | Model, has_queries: bool, /
) -> tuple[list[RecommendedList], TruthResult, bool]: ...
def other_id_column(table: str, names: list[str], request: Request, /) -> str | None: ...
def value_without_private(word: str, /) -> str: ...
def usual_author_column(names: list[str], /) -> str: ...
def is_index(path: str, /) -> bool: ...
def open_index(host: Host, request: Request, path: str, is_copy: bool, /) -> Index: ...
def save_index(host: Host, index: Index, path: str, /) -> None: ...
