"""LDA topic models for raw Chinese posts and other text. Start at `LDA`."""

from adlda._categorizer import Categorizer
from adlda._core import version as __version__
from adlda._lda import LDA
from adlda._loading import load
from adlda._recommender import Recommender
from adlda._results import Evaluation, Report, Trends

__all__ = ["LDA", "Categorizer", "Evaluation", "Recommender", "Report", "Trends", "__version__", "load"]
