import planted
import pytest

from adlda import LDA


@pytest.fixture(scope="session")
def posts():
    return [*planted.posts(1500), ""]


@pytest.fixture(scope="session")
def model(posts):
    """Tests must not change it."""
    return LDA(6, max_iter=60, shards=2).fit(posts)


@pytest.fixture
def saved(tmp_path):
    """Gives the bytes of a model's file."""

    def bytes_of(model):
        model.save(tmp_path / "saved.adlda")
        return (tmp_path / "saved.adlda").read_bytes()

    return bytes_of
