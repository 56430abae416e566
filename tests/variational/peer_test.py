import numpy as np
import pytest
from programs import BUILD, execute
from scipy.special import psi
from sklearn.decomposition import LatentDirichletAllocation


@pytest.mark.parametrize("online", [False, True])
def test_gamma_and_lambda_agree_with_scikit_learns(online):
    generator = np.random.default_rng(1)
    topics, words, documents, alpha, beta = 4, 30, 24, 0.7, 0.3
    planted = generator.dirichlet([0.2] * words, topics)
    corpus = np.array(
        [generator.multinomial(40, generator.dirichlet([0.5] * topics) @ planted) for _ in range(documents)]
    )
    corpus = corpus * generator.uniform(0.5, 1.5, corpus.shape)  # Real weights.
    start = 0.5 + 100 * planted + generator.random((topics, words))
    batches = np.split(corpus, 4) * 2 if online else [corpus] * 5
    kappa, tau0 = (0.7, 2.0) if online else (0.0, 0.0)

    peer = LatentDirichletAllocation(
        topics,
        doc_topic_prior=alpha,
        topic_word_prior=beta,
        learning_decay=kappa,
        learning_offset=tau0,
        mean_change_tol=1e-10,
        max_doc_update_iter=5000,
        random_state=0,
    )
    peer._init_latent_vars(words)
    peer.components_ = start.copy()
    peer.exp_dirichlet_component_ = np.exp(psi(start) - psi(start.sum(axis=1, keepdims=True)))
    gammas = []
    for batch in batches:
        gammas.append(peer._e_step(batch, cal_sstats=False, random_init=False)[0])
        peer._em_step(batch, total_samples=documents, batch_update=not online)

    numbers = [topics, words, documents, alpha, beta, kappa, tau0, *start.T.flat]
    for batch in batches:
        numbers += [len(batch), *batch.flat]
    rows = np.loadtxt(
        execute([BUILD / "tests/variational_probe"], input=" ".join(map(str, numbers))).stdout.splitlines()
    )
    assert rows[:-words] == pytest.approx(np.vstack(gammas), rel=1e-4)
    assert rows[-words:] == pytest.approx(peer.components_.T, rel=1e-4)
