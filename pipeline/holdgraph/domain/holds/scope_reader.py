"""Reads scopes under an office's settings, and finds the readings that need not be made again."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from holdgraph.language.scope import Vocabulary, read_scope
from holdgraph.model.dates import PartialDate
from holdgraph.model.scope import Reading
from holdgraph.model.settings import Settings


class ScopeText(NamedTuple):
    text: str
    issued: PartialDate | None
    guessed: bool  # its file's encoding


Readings = dict[ScopeText, Reading]


class ScopeReader(NamedTuple):
    settings: Settings
    vocabulary: Vocabulary

    def read(self, scope: ScopeText, projects: Container[str]) -> tuple[Reading, dict[str, bool]]:
        """With each name that it could not place by itself, and whether the records call that a project."""
        asked: dict[str, bool] = {}
        reading = read_scope(
            scope.text,
            self.vocabulary,
            issued=scope.issued,
            date_order=self.settings.date_order,
            fiscal_year_end=self.settings.fiscal_year_end,
            guessed=scope.guessed,
            is_project=lambda key: asked.setdefault(key, key in projects),
        )
        return reading, asked

    def without_records(self, scopes: Iterable[ScopeText]) -> Readings:
        """Those that read the same whatever records are on file."""
        read = ((scope, *self.read(scope, ())) for scope in scopes)
        return {scope: reading for scope, reading, asked in read if not asked}
