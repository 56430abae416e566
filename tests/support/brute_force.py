"""The formulas of docs/recommending.md, computed in the plainest way over every candidate."""

import math
import re
from collections import Counter, defaultdict

import numpy as np
from programs import adlda


def unit(vector):
    norm = math.hypot(*vector.values())
    return {key: value / norm for key, value in vector.items() if value > 0}


def dot(a, b):
    return sum(value * b.get(key, 0) for key, value in a.items())


def lead(topics):
    """A candidate keeps its values in 16 bits. Of equal ones, the first leads."""
    return max(sorted(topics), key=lambda topic: round(topics[topic] * 65535))


def rarities(documents):
    frequencies = Counter(word for words in documents for word in set(words))
    known = {word: 1 + math.log((1 + len(documents)) / (1 + count)) for word, count in frequencies.items()}
    return defaultdict(lambda: 1 + math.log(1 + len(documents)), known)


def chinese_in(text):
    return re.findall("[\u4e00-\u9fff]", text)


def chinese_fraction(texts):
    characters = sum(len(chinese_in(text)) for text in texts)
    return characters / (characters + sum(not chinese_in(word) for text in texts for word in text.split()))


def pooled(vectors, weights, power):
    total = Counter()
    for vector, weight in zip(vectors, weights, strict=True):
        total.update({key: weight * value for key, value in vector.items()})
    return {key: value ** (power if len(vectors) > 1 else 1) for key, value in total.items()}


class TextScore:
    """For texts with spaces between their words."""

    def __init__(self, model, training, candidates, folder):
        self.model, self.folder, self.texts = model, folder, candidates
        trained = [line.split() for line in training.read_text().splitlines()]
        self.rarity = rarities([*trained, *map(str.split, candidates)])
        self.log_documents = math.log(1 + len(trained) + len(candidates))
        self.character_rarity = dict(rarities(list(map(chinese_in, candidates))))
        self.candidates = self.vectors(candidates, rarities(trained))

    def vectors(self, texts, rarity):
        """Each text's unit vectors of topics, words and characters."""
        path = self.folder / "mixes.npy"  # Printed shares are rounded, which would hide the larger of two near ones.
        adlda("infer", self.model, "-", stdin="\n".join(texts) + "\n", method="cvb0", sweeps=6, out=path)
        return [
            (
                unit({topic: share**0.5 for topic, share in enumerate(row) if share >= 0.02}),
                unit({word: (1 + math.log(count)) * rarity[word] for word, count in Counter(text.split()).items()}),
                unit({character: 1 + math.log(count) for character, count in Counter(chinese_in(text)).items()}),
            )
            for text, row in zip(texts, np.load(path).tolist(), strict=True)
        ]

    def scores(self, texts, topic_weight=0.15, weights=None):
        """Of every candidate, for the profile of `texts`, which must hold no near-copies."""
        weights = weights or [1] * len(texts)
        topics, words, characters = zip(*self.vectors(texts, self.rarity), strict=True)
        topics = unit(pooled(topics, weights, 0.7))
        words = unit({word: value * self.rarity[word] ** 1.5 for word, value in pooled(words, weights, 0.8).items()})
        characters = unit(
            {c: value * self.character_rarity.get(c, 0) for c, value in pooled(characters, weights, 0.8).items()}
        )
        share = max(0, 1 - len(words) / 30) * chinese_fraction(texts)
        words = {
            w: value for w, value in words.items() if value >= 0.03 or self.rarity[w] - 1 >= 0.4 * self.log_documents
        }
        return [
            topic_weight * dot(t, topics)
            + (1 - topic_weight) * ((1 - share) * dot(w, words) + share * chinese_fraction([text]) * dot(c, characters))
            for text, (t, w, c) in zip(self.texts, self.candidates, strict=True)
        ]

    def repeats(self, a, b):
        shared = a.keys() & b.keys()
        surprise = sum(self.rarity[word] - 1 for word in shared) / self.log_documents
        return dot(a, b) >= 0.7 or (surprise >= 2 and len(shared) >= 0.6 * min(len(a), len(b)))

    def top(self, texts, top, weight, drop):
        """The scores of the list for a user with these posts."""
        scores = self.scores(texts, weight)
        leading = Counter(max(topics, key=topics.get) for topics, _, _ in self.vectors(texts, self.rarity))
        order, chosen = sorted(range(len(scores)), key=lambda index: -scores[index]), []

        def fill(indices, size):
            for index in indices:
                repeats = (self.repeats(self.candidates[index][1], self.candidates[other][1]) for other in chosen)
                if len(chosen) < size and scores[index] > 0 and index not in chosen and not (drop and any(repeats)):
                    chosen.append(index)

        for topic, count in sorted(leading.items()) if len(texts) > 1 and weight > 0 else []:
            own, part = (index for index in order if lead(self.candidates[index][0]) == topic), count / len(texts)
            fill(own, len(chosen) + (int(0.7 * part * top) if part >= 0.15 else 0))
        fill(order, top)
        return sorted((scores[index] for index in chosen), reverse=True)


class ClickScores:
    """The parts of the score that come from a log of rows (user, item, time), each as a dictionary by item."""

    def __init__(self, log, popular_half_life, own_half_life):
        self.half_life, self.own_half_life = popular_half_life, own_half_life
        self.of_user, self.of_item = defaultdict(dict), defaultdict(dict)
        for user, item, time in sorted(log, key=lambda row: row[2]):
            self.of_user[user][item] = self.of_item[item][user] = time

    def history(self, user):
        times = self.of_user[user]
        weights = {
            item: 0.5 ** (sum(other > time for other in times.values()) / self.own_half_life)
            for item, time in times.items()
        }
        return {item: weight for item, weight in weights.items() if weight >= 0.01}

    def popularity(self):
        """Every item must have two readers or more."""
        end = max(max(readers.values()) for readers in self.of_item.values())
        counts = {}
        for item, readers in self.of_item.items():
            *earlier, _ = sorted(readers.values())
            counts[item] = sum(0.5 ** ((end - time) / self.half_life) for time in [*earlier, earlier[-1]])
        return {item: count**0.5 for item, count in counts.items()}

    def co_clicks(self, user):
        popularity = self.popularity()
        now = sorted(self.of_item[max(popularity, key=popularity.get)].values())[-2]
        walk = Counter()
        for own, weight in self.history(user).items():
            for reader in self.of_item[own].keys() - {user}:
                for item, time in self.of_user[reader].items():
                    fading = 0.5 ** (max(0, now - time) / self.half_life)
                    walk[item] += weight / len(self.of_item[own]) / len(self.of_user[reader]) * fading
        return {item: chance**0.5 for item, chance in walk.items()}

    def like_readers(self, user):
        """None if two readers tie for the last place among the voters."""
        history, votes = unit(self.history(user)), Counter()
        cosines = {reader: dot(history, unit(dict.fromkeys(items, 1))) for reader, items in self.of_user.items()}
        del cosines[user]
        order = sorted(cosines, key=cosines.get)
        if math.isclose(cosines[order[-101]], cosines[order[-100]]):
            return None
        for reader in order[-100:]:
            votes.update(dict.fromkeys(self.of_user[reader], cosines[reader] ** 3))
        return {item: vote**0.5 for item, vote in votes.items()}
