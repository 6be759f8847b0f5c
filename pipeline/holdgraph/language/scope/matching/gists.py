"""Tells rows that every one of some matchers must answer alike, at far less cost than matching them."""

from collections.abc import Hashable, Iterable

from holdgraph.language.scope.matching.matcher import Matcher, lines_of
from holdgraph.language.scope.words.splitting import folded
from holdgraph.model.scope import Names


class Gists:
    """A row's gist is its names with a blank for each word that means nothing to the matchers."""

    def __init__(self, matchers: Iterable[Matcher]) -> None:
        matchers = list(matchers)
        self._kept = {word: word for each in matchers for word in each.words}
        self._projects: set[str] = set()
        self._any_word_counts = any(each.has_garbled_terms for each in matchers)

    def of(self, names: Names) -> Hashable:
        category, project, office, text, guessed, listed = names
        if self._any_word_counts or (guessed and not (project + office + text).isascii()):
            return names
        if project not in self._projects:
            # Matchers pass over a title's mention of the row's own project.
            self._projects.add(project)
            self._kept.update((word, word) for word in folded(project))
        return category, project, office, listed, *[tuple(map(self._kept.get, folded(it))) for it in lines_of(text)]
