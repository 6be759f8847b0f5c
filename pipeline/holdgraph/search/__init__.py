"""Answers a question with cited passages, or says that none answers it. It never changes a status."""

from holdgraph.search.answering import ask
from holdgraph.search.reply import DEFAULT_BUDGET, Reply

__all__ = ["DEFAULT_BUDGET", "Reply", "ask"]
