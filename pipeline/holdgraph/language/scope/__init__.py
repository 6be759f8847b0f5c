"""Reads a hold's scope into clauses, and proposes which of their terms a record answers to.

`reader` takes a scope through the stages: `boilerplate` is blanked, `dates` and `tagging` label what is left, `grammar`
makes descriptions of records, and `clauses` joins them. `matching` then compares records with the clauses. Every stage
builds on `words` and `vocabulary`. `lists` takes ids and schedule items out first.
Other packages import from here, and not from a stage.
"""

from holdgraph.language.scope.lists.ids import ITEM, MENTION, RECORD, ListedIds, is_listing, parts_of
from holdgraph.language.scope.matching.gists import Gists
from holdgraph.language.scope.matching.matcher import Matcher
from holdgraph.language.scope.matching.offices import Offices, ends_in_surname
from holdgraph.language.scope.reader import read_scope
from holdgraph.language.scope.vocabulary.categories import skos_statements
from holdgraph.language.scope.vocabulary.names import is_common, is_given_name, is_place_word, says_what_it_is
from holdgraph.language.scope.vocabulary.office import Vocabulary
from holdgraph.language.scope.vocabulary.terms import Dimension, Key, project_keys
from holdgraph.language.scope.words.splitting import folded

# Raise this with any change, to code or to a word list, that can alter a reading.
READER_VERSION = "6"

__all__ = [
    "ITEM",
    "MENTION",
    "READER_VERSION",
    "RECORD",
    "Dimension",
    "Gists",
    "Key",
    "ListedIds",
    "Matcher",
    "Offices",
    "Vocabulary",
    "ends_in_surname",
    "folded",
    "is_common",
    "is_given_name",
    "is_listing",
    "is_place_word",
    "parts_of",
    "project_keys",
    "read_scope",
    "says_what_it_is",
    "skos_statements",
]
