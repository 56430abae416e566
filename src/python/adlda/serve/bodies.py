"""The bodies of requests and answers, from which the OpenAPI description is made."""

import datetime
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StrictInt

MAX_TOP = 10_000
MAX_TEXTS = 10_000

# pydantic refuses half of a surrogate pair only in a string that has a constraint.
Text = Annotated[str, Field(min_length=0)]
Id = Annotated[str, Field(min_length=1, max_length=1024)] | StrictInt
Time = Annotated[
    AwareDatetime,
    Field(
        gt=datetime.datetime(1980, 1, 1, tzinfo=datetime.UTC),  # 20200212 would be a second of 1970.
        lt=datetime.datetime(2100, 1, 1, tzinfo=datetime.UTC),
        description="ISO 8601 with a zone, or Unix seconds or milliseconds.",
    ),
]


class Request(BaseModel):
    # A misspelt field would otherwise be dropped without a word.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Texts(Request):
    texts: list[Text] = Field(max_length=MAX_TEXTS)


class UserQuery(Request):
    user: Text
    top: int = Field(10, ge=1, le=MAX_TOP)


class Query(Request):
    user: Id | None = None
    text: Text | None = None
    top: int = Field(10, ge=1, le=MAX_TOP)
    allow: list[Id] | None = Field(None, description="The only ids that the list may hold.")
    min_score: float = Field(0, ge=0, le=1e9)


class Click(Request):
    user: Id
    item: Id
    time: Time | None = None


class Post(Request):
    id: Id
    text: Text
    time: Time | None = None
    author: Id | None = Field(None, description="The user who wrote it, and so is never offered it.")


class Match(BaseModel):
    id: str
    score: float
    topics: list[int]
    words: list[str]
    because: list[str] = []
    popular: bool = False
    category: str | None = None
    text: str | None = None


class Recommended(BaseModel):
    id: str = Field(description="The user's.")
    matches: list[Match]


class Analysis(BaseModel):
    """A row of `adlda infer`."""

    model_config = ConfigDict(extra="allow")

    id: str = Field(description="The text's position, from 1.")


class Stored(BaseModel):
    stored: int


class Removed(BaseModel):
    removed: int


class Health(BaseModel):
    posts: int
    clicks: int
    model: str


class Problem(BaseModel):
    detail: str
