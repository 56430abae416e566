"""Recommending from clicks, beside `implicit` and two baselines."""

import io
from typing import Any

import implicit
import numpy as np
import pandas as pd
from scipy import sparse

import adlda
from benchmarks.harness import Bench, Rows
from benchmarks.matching import membership, tfidf

HOUR, DAY, CHINA = 3600, 86_400, 8 * 3600
PEERS = ["ALS", "item kNN", "TF-IDF", "most clicked"]
SPARSE_ALS = {"factors": 128, "regularization": 30, "alpha": 40, "iterations": 8}
DENSE_ALS = {"factors": 64, "regularization": 30, "alpha": 3, "iterations": 15}


def peer_scores(clicks: Any, users: list[int], vectors: Any, popularity: Any, settings: Any = SPARSE_ALS) -> list[Any]:
    """Each peer's scores of all items, for `users`. `clicks` has a row for every user."""
    als = implicit.als.AlternatingLeastSquares(**settings, random_state=1)
    knn = implicit.nearest_neighbours.CosineRecommender(K=200)
    for model in (als, knn):
        model.fit(clicks, show_progress=False)
    own = clicks[users]
    return [
        als.user_factors[users] @ als.item_factors.T,
        (own @ knn.similarity).toarray(),
        (own @ vectors @ vectors.T).toarray(),
        np.tile(popularity, (len(users), 1)),
    ]


def best(scores: Any, is_barred: Any, top: int) -> list[list[int]]:
    return np.argpartition(np.where(is_barred, np.inf, -scores), top)[:, :top].tolist()  # type: ignore[no-any-return]


def recalls(lists: list[list[int]], truths: list[set[int]], top: int) -> list[float]:
    return [len(truth.intersection(found)) / min(top, len(truth)) for found, truth in zip(lists, truths, strict=True)]


def own_lists(live: adlda.Recommender, users: list[int], **options: Any) -> list[list[int]]:
    found = live.recommend(users=users, **options).groupby("query")["id"].agg(list)
    return [found.get(user, []) for user in users]


def citeulike(bench: Bench) -> list[float]:
    texts = bench.documents("citeulike_t")
    known, held = (
        [list(map(int, line.split()[1:])) for line in bench.lines(f"citeulike_t.{part}10.txt")]
        for part in ("train", "test")
    )
    users = [user for user, articles in enumerate(held) if articles]
    clicks = membership(known, len(texts))
    peers = peer_scores(clicks, users, tfidf(texts), clicks.sum(axis=0).A1)
    lists = [best(scores, clicks[users].toarray() > 0, 50) for scores in peers]
    live = adlda.Recommender(adlda.LDA(200, max_iter=100, n_jobs=2).fit(texts)).add(texts)
    live.click([(user, item) for user, items in enumerate(known) for item in items])
    lists.append(own_lists(live, users, top=50))
    return [float(np.mean(recalls(found, [set(held[user]) for user in users], 50))) for found in lists]


def titles_and_log(bench: Bench, *names: str) -> tuple[list[str], pd.DataFrame, adlda.LDA, Any]:
    """The items' titles, the log with users and items numbered from 0, a model of the titles, and their TF-IDF."""
    items, log = (pd.read_csv(io.StringIO("\n".join(bench.lines(name))), sep="\t", quoting=3) for name in names)
    log = log.assign(user=pd.factorize(log["user"])[0], item=pd.Index(items["id"]).get_indexer(log["item"]))
    titles = items["text"].tolist()
    model = adlda.LDA(50, n_jobs=2).fit(titles)
    return titles, log, model, tfidf([" ".join(tokens) for tokens in model.tokenize(titles)])


def movielens(bench: Bench, columns: list[str]) -> list[float]:
    """Each user's last fifth is held out. adlda sees these columns of the rest."""
    films, log, model, vectors = titles_and_log(bench, "movielens.films.tsv", "movielens.clicks.tsv")
    by_user = log.groupby("user")
    is_held = by_user.cumcount(ascending=False) < by_user["item"].transform("size") // 5
    known, truths = log[~is_held], log[is_held].groupby("user")["item"].agg(set)
    users = truths.index.tolist()
    clicks = membership(known.groupby("user")["item"].agg(list).tolist(), len(films))
    peers = peer_scores(clicks, users, vectors, clicks.sum(axis=0).A1, DENSE_ALS)
    lists = [best(scores, clicks[users].toarray() > 0, 10) for scores in peers]
    lists.append(own_lists(adlda.Recommender(model).add(films).click(known[columns]), users))
    return [float(np.mean(recalls(found, truths.tolist(), 10))) for found in lists]


def caixin(bench: Bench) -> list[float]:
    """At 10:00 on the last 14 days, what known readers click within six hours, of the articles clicked so far."""
    news, log, model, vectors = titles_and_log(bench, "caixin.news.tsv", "caixin.clicks.tsv")
    last = (log["time"].max() + CHINA - 16 * HOUR) // DAY * DAY + 10 * HOUR - CHINA
    found: list[list[float]] = [[] for _ in range(len(PEERS) + 1)]
    for now in range(last - 13 * DAY, last + 1, DAY):
        past, coming = log[log["time"] < now], log[log["time"].between(now, now + 6 * HOUR)]
        pairs = past.drop_duplicates(["user", "item"])
        shape = (log["user"].max() + 1, len(news))
        clicks = sparse.csr_matrix((np.ones(len(pairs), np.float32), (pairs["user"], pairs["item"])), shape)
        coming = coming[coming["user"].isin(past["user"]) & coming["item"].isin(past["item"])]
        truths = coming[clicks[coming["user"], coming["item"]].A1 == 0].groupby("user")["item"].agg(set)
        users = truths.index.tolist()
        lately = np.bincount(past["item"], np.exp2((past["time"] - now) / (3 * HOUR)), len(news))
        is_barred = (clicks[users].toarray() > 0) | (clicks.getnnz(axis=0) == 0)
        lists = [best(scores, is_barred, 10) for scores in peer_scores(clicks, users, vectors, lately)]
        live = adlda.Recommender(model).add(news).click(past)
        lists.append(own_lists(live, users, allow=past["item"].unique()))
        for of_tool, each in zip(found, lists, strict=True):
            of_tool += recalls(each, truths.tolist(), 10)
    return [float(np.mean(of_tool)) for of_tool in found]


def click_lists(bench: Bench) -> Rows:
    for name, top, (*peers, own) in [
        ("citeulike_t", 50, citeulike(bench)),
        ("caixin", 10, caixin(bench)),
        ("movielens", 10, movielens(bench, ["user", "item", "time"])),
        ("movielens, without its times", 10, movielens(bench, ["user", "item"])),
    ]:
        yield {"log": name, "N": top, **dict(zip(PEERS, peers, strict=True)), "adlda": own, "ratio": own / max(peers)}
