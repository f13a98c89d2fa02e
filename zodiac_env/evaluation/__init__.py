"""Paired matches, ratings, the balance of the signs, and reports on them."""

from zodiac_env.evaluation.balance import balance
from zodiac_env.evaluation.matchups import Balance
from zodiac_env.evaluation.results import Evaluation
from zodiac_env.evaluation.tournament import evaluate

__all__ = ["Balance", "Evaluation", "balance", "evaluate"]
