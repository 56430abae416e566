"""One pass of gensim's online variational Bayes."""

import json
import time

from gensim.corpora import Dictionary
from gensim.models import LdaModel

from benchmarks.peers import documents, settings, write_topics

run = settings()
texts = documents(run.corpus)
words = Dictionary(texts)
corpus = [words.doc2bow(text) for text in texts]
model = LdaModel(
    id2word=words,
    num_topics=run.topics,
    alpha=run.alpha,
    eta=run.beta,
    chunksize=run.minibatch,
    eval_every=None,
    random_state=1,
)
start = time.perf_counter()
model.update(corpus)
seconds = time.perf_counter() - start
write_topics(run.out, ([word for word, _ in model.show_topic(topic)] for topic in range(run.topics)))
print(json.dumps({"seconds": seconds}))
