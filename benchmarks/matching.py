"""`recommend` from text, beside TF-IDF and BM25: on readers' and authors' real choices, and for speed."""

import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

from benchmarks.harness import Bench, Finished, Rows

#: The score's constants were chosen on other splits than these seeds give.
FIRST_SEED = 10


@dataclass
class Split:
    """Texts by number: those to train on, those to recommend, and each person's history and true candidates."""

    texts: list[str]
    training: list[int]
    candidates: list[int]
    histories: list[list[int]]
    truths: list[set[int]]


def citeulike(bench: Bench, seed: int) -> Split:
    """A fifth of the articles are in no history, and only they are candidates."""
    texts, generator = bench.documents("citeulike_t"), np.random.default_rng(seed)
    unseen = set(generator.permutation(len(texts))[: len(texts) // 5].tolist())
    saved = [set(map(int, line.split()[1:])) for line in bench.lines("citeulike_t.users.txt")]
    saved = [saved[index] for index in generator.permutation(len(saved))]
    readers = [articles for articles in saved if articles & unseen and articles - unseen][:2500]
    histories, truths = [sorted(each - unseen) for each in readers], [each & unseen for each in readers]
    return Split(texts, list(range(len(texts))), sorted(unseen), histories, truths)


def authors(bench: Bench, seed: int) -> Split:
    """One post of each author is held out, unless half of its and another's words are shared."""
    rows, by_author = [line.split("\t") for line in bench.lines("weibo_authors.tsv")[1:]], defaultdict(list)
    for index, (_, author, _) in enumerate(rows):
        by_author[author].append(index)
    split, generator = Split([text for *_, text in rows], [], [], [], []), np.random.default_rng(seed)
    words = [set(text.split()) for text in split.texts]
    for posts in by_author.values():
        held = posts.pop(generator.integers(len(posts)))
        split.training += posts
        if all(2 * len(words[held] & words[post]) < len(words[held] | words[post]) for post in posts):
            split.candidates.append(held)
            split.histories.append(posts)
            split.truths.append({held})
    return split


def membership(groups: list[list[int]], size: int) -> Any:
    starts = np.cumsum([0, *map(len, groups)])
    return sparse.csr_matrix((np.ones(starts[-1], np.float32), np.concatenate(groups), starts), (len(groups), size))


def tfidf(texts: list[str]) -> Any:
    return TfidfVectorizer(analyzer=str.split, sublinear_tf=True, dtype=np.float32).fit_transform(texts)


def peer_scores(split: Split) -> list[NDArray[np.float32]]:
    """TF-IDF's cosine with the mean of a history's unit vectors, and BM25 with the history as its query."""
    people, vectors = membership(split.histories, len(split.texts)), tfidf(split.texts)
    counts = CountVectorizer(analyzer=str.split, dtype=np.float32).fit_transform(split.texts)
    lengths, frequencies, bm25 = counts.sum(axis=1).A1, np.bincount(counts.indices), counts.copy()
    damping = 1.2 * (0.25 + 0.75 * np.repeat(lengths, np.diff(counts.indptr)) / lengths.mean())
    rarity = np.log(1 + (len(lengths) - frequencies + 0.5) / (frequencies + 0.5))
    bm25.data = 2.2 * counts.data / (counts.data + damping) * rarity[counts.indices]
    return [
        (people @ ours @ theirs[split.candidates].T).toarray() for ours, theirs in [(vectors, vectors), (counts, bm25)]
    ]


def history_file(bench: Bench, texts: list[str], histories: list[list[int]]) -> Path:
    rows = (f"{person}\t{texts[index]}" for person, history in enumerate(histories) for index in history)
    return bench.write(["user\ttext", *rows], ".tsv")


def listed_rows(done: Finished) -> list[list[int]]:
    """Each list that `recommend` printed, as the numbers of the candidates' lines from 0."""
    return [[int(match["id"]) - 1 for match in row["matches"]] for row in done.json_lines()]


def recalls(bench: Bench, split: Split, top: int, model: Path) -> list[float]:
    """TF-IDF's, BM25's and adlda's, all by this code."""
    ranked = [np.argpartition(-scores, top)[:, :top].tolist() for scores in peer_scores(split)]
    sides = {
        "for": history_file(bench, split.texts, split.histories),
        "from": bench.write(split.texts[index] for index in split.candidates),
    }
    done = bench.adlda(
        "recommend", model, *(f"--{side}={path}" for side, path in sides.items()), group_for_by="user", top=top
    )
    ranked.append(listed_rows(done))
    return [
        float(
            np.mean(
                [
                    sum(split.candidates[place] in truth for place in found) / min(top, len(truth))
                    for found, truth in zip(lists, split.truths, strict=True)
                ]
            )
        )
        for lists in ranked
    ]


def text_lists(bench: Bench) -> Rows:
    for name, make, topics, tops in [("citeulike_t", citeulike, 200, [20]), ("weibo_authors", authors, 100, [10, 100])]:
        figures = []
        for seed in bench.seeds:
            split = make(bench, FIRST_SEED + seed)
            training = bench.write(split.texts[index] for index in split.training)
            model = bench.train(training, topics=topics, sweeps=150, seed=FIRST_SEED + seed)
            figures.append([recalls(bench, split, top, model) for top in tops])
        for top, (by_tfidf, by_bm25, own) in zip(tops, np.mean(figures, axis=0), strict=True):
            figure = {"TF-IDF": by_tfidf, "BM25": by_bm25, "adlda": own, "ratio": own / max(by_tfidf, by_bm25)}
            yield {"corpus": name, "K": topics, "N": top} | figure


def short_precisions(bench: Bench, corpus: str, seed: int, top: int) -> list[float]:
    """The share of a query's matches that have its label: by the TF-IDF of characters and their pairs, and by adlda.

    A query is the first 30 characters of a post, and that post is left out of its list.
    """
    texts, labels = bench.lines(f"{corpus}.txt"), np.array(bench.lines(f"{corpus}.labels.txt"))
    asked = np.random.default_rng(seed).choice(len(texts), min(len(texts), 1500), replace=False)
    queries, posts = [texts[index][:30] for index in asked], bench.write(texts)
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), sublinear_tf=True, dtype=np.float32).fit(texts)
    scores = (vectorizer.transform(queries) @ vectorizer.transform(texts).T).toarray()
    model = bench.train(posts, topics=50, seed=seed)
    done = bench.adlda("recommend", model, "--for", bench.write(queries), "--from", posts, top=top + 1)
    own = listed_rows(done)
    precisions = []
    for lists in (np.argsort(-scores)[:, : top + 1].tolist(), own):
        others = [[index for index in found if index != post][:top] for post, found in zip(asked, lists, strict=True)]
        hits = sum(np.sum(labels[found] == labels[post]) for post, found in zip(asked, others, strict=True))
        precisions.append(float(hits / top / len(asked)))
    return precisions


def short_queries(bench: Bench) -> Rows:
    for corpus in ("weibo_topics", "thucnews"):
        theirs, own = np.mean([short_precisions(bench, corpus, FIRST_SEED + seed, 20) for seed in bench.seeds], axis=0)
        yield {"corpus": corpus, "TF-IDF": theirs, "adlda": own, "ratio": own / theirs}


def scipy_seconds(posts: list[str], texts: list[str], histories: list[list[int]]) -> float:
    """For the product and the partition alone. They are timed on a twentieth of the people, and scaled."""
    vectors, timed = tfidf(texts + posts), histories[::20]
    profiles, candidates = normalize(membership(timed, vectors.shape[0]) @ vectors), vectors[len(texts) :].T.tocsr()
    start = time.perf_counter()
    for first in range(0, len(timed), 50):
        scores = profiles[first : first + 50] @ candidates
        for values in np.split(scores.data, scores.indptr[1:-1]):
            np.argpartition(-values, min(10, len(values) - 1))
    return (time.perf_counter() - start) * len(histories) / len(timed)


def matching_speed(bench: Bench) -> Rows:
    posts = bench.lines("weibo.train.txt")
    texts, model = posts[-200_000:], bench.train(bench.write(posts[:100_000]), topics=100, sweeps=100)
    histories = [list(range(first, first + 20)) for first in range(0, len(texts), 20)]
    users = history_file(bench, texts, histories)
    for candidates in (posts[:50_000], posts[:500_000]):
        theirs = scipy_seconds(candidates, texts, histories)
        done = bench.adlda("recommend", model, "--for", users, "--from", bench.write(candidates), group_for_by="user")
        yield {
            "candidates": len(candidates),
            "adlda's MB": done.peak_mb,
            "SciPy's seconds": theirs,
            "adlda's seconds": done.seconds,
            "ratio": theirs / done.seconds,
        }
