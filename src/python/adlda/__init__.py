"""LDA topic models for raw Chinese posts and other text. Start at `LDA`."""

from adlda._core import version as __version__
from adlda._lda import LDA, load
from adlda._recommender import Recommender
from adlda._results import Evaluation, Report, Trends

__all__ = ["LDA", "Evaluation", "Recommender", "Report", "Trends", "__version__", "load"]
