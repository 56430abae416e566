"""scikit-learn's `transform`, with the topics set to counts that another tool has trained."""

import json
import time
from pathlib import Path

import numpy as np
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.peers import documents, settings

run = settings()
cells = documents(run.counts)
columns = {word: column for column, word in enumerate(dict.fromkeys(word for word, _, _ in cells))}
weights = np.full((run.topics, len(columns)), run.beta)
for word, topic, count in cells:
    weights[int(topic), columns[word]] += float(count)

model = LatentDirichletAllocation(run.topics)
model.components_, model.doc_topic_prior_, model.n_features_in_ = weights, run.alpha, len(columns)
model.exp_dirichlet_component_ = np.exp(digamma(weights) - digamma(weights.sum(axis=1, keepdims=True)))
posts = CountVectorizer(analyzer=list, vocabulary=columns).transform(documents(run.infer))
start = time.perf_counter()
mixes = model.transform(posts)
seconds = time.perf_counter() - start
np.save(Path(run.out, "inferred.npy"), mixes)
print(json.dumps({"inference_seconds": seconds}))
