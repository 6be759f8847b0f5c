"""An alias or a vocabulary that has gone, and still stands, brings records under a hold and takes none out."""

from collections.abc import Sequence

from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.holds.keys import KeyAnswers, Keys
from holdgraph.ingest.standing_settings import without_gone_aliases
from holdgraph.language.scope import Matcher, Vocabulary
from holdgraph.model.errors import InputError
from holdgraph.model.scope import Clause, Names
from holdgraph.model.settings import Settings

# A comment in Turtle, so that a run's recorded settings still tell such a file from the others.
_GONE = "# This vocabulary has gone from the settings.\n"


def with_gone_marked(standing: Settings, given: Settings) -> Settings:
    texts = [each if each in given.vocabulary else _GONE + each.removeprefix(_GONE) for each in standing.vocabulary]
    return standing.model_copy(update={"vocabulary": texts})


def vocabulary_on_file(marked: Settings, decisions: DecisionIndex) -> Vocabulary | None:
    """None if nothing has gone."""
    texts = [each for each in marked.vocabulary if not each.startswith(_GONE)]
    kept = without_gone_aliases(marked).model_copy(update={"vocabulary": texts})
    try:
        return decisions.vocabulary(kept) if kept != marked else None
    except InputError:
        # What is left refers to concepts that have gone, so only our own categories are sure.
        return Vocabulary(Settings(aliases=kept.aliases))


class StandingKeys(Keys):
    """A row lies within an exception only if it also does without what has gone."""

    def __init__(self, registry: str, clauses: Sequence[Clause], standing: Vocabulary, kept: Vocabulary) -> None:
        super().__init__(registry, clauses, standing)
        self._kept = Keys(registry, clauses, kept)

    @property
    def matchers(self) -> list[Matcher]:
        return [*super().matchers, *self._kept.matchers]

    def answers(self, names: Names) -> KeyAnswers:
        found = super().answers(names)
        kept = self._kept.answers(names).within if found.within else ()
        return found._replace(within=tuple(key for key in found.within if key in kept))
