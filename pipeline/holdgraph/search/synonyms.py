"""Other ways to say a phrase: general synonyms, the labels of record categories, and a project's other names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from holdgraph.access.view import ReaderView
from holdgraph.language.scope import skos_statements
from holdgraph.model.bundled import bundled
from holdgraph.search.wording import lexicon, plain

Relation = Literal["synonym", "category", "related", "near", "alias"]


class Synonyms(NamedTuple):
    phrase: str
    relation: Relation
    others: list[str]
    passage: int | None = None


def group(names: Iterable[str], relation: Relation, passage: int | None = None) -> Iterator[Synonyms]:
    """Each name with the others. An alias keeps its spelling, since it is shown."""
    distinct = {plain(name): name if relation == "alias" else plain(name) for name in names}
    for phrase in filter(None, distinct):
        yield Synonyms(phrase, relation, [name for key, name in distinct.items() if key not in ("", phrase)], passage)


def known_synonyms(view: ReaderView) -> Iterator[Synonyms]:
    for line in lexicon()["synonyms"]:
        yield from group(line.split(","), "synonym")
    for line in lexicon()["near"]:
        yield from group(line.split(","), "near")
    yield from _categories(view)
    for project, others in view.office.aliases.items():
        yield from group([project, *others], "alias")
    decisions = view.decisions.standing()
    for answer in {(each.subject, each.other): each for each in decisions if each.type == "name"}.values():
        if answer.same:
            yield from group([answer.name, answer.other], "alias")


def _categories(view: ReaderView) -> Iterator[Synonyms]:
    """A question about e-mail is answered by a hold on correspondence, and the other way round."""
    labels: dict[str, list[str]] = defaultdict(list)
    preferred: dict[str, list[str]] = defaultdict(list)
    near: dict[str, list[str]] = defaultdict(list)
    for turtle in bundled("ontology", "categories.ttl").read_text(encoding="utf-8"), *view.office.vocabulary:
        for concept, name, value in skos_statements(turtle, "vocabulary"):
            if name.endswith("Label"):
                labels[concept].append(value)
                preferred[concept] += [plain(value)] if name == "prefLabel" else []
            elif name == "broader":
                near[concept].append(value)
                near[value].append(concept)
    for concept, own in labels.items():
        for each in group(own, "category"):
            yield each
            yield Synonyms(each.phrase, "related", [label for other in near[concept] for label in preferred[other]])
    for name, parents in view.office.categories.items():
        yield Synonyms(plain(name), "related", list(map(plain, parents)))
