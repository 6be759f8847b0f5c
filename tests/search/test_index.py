import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from holdgraph import InputError
from holdgraph.search import building, dense

QUESTION = "Who oils the bells?"


def index_file(office):
    (file,) = office.workspace.path.glob("index/passages/*.sqlite")
    return file


def test_a_run_does_not_rebuild_it_and_a_source_does(town):
    town.workspace.ask(QUESTION)
    file, written = index_file(town), index_file(town).stat().st_mtime_ns
    town.check(as_of="2026-09")
    assert town.workspace.ask("Is H-21 in force?").holds[0].as_of == "2026-09"
    assert file.stat().st_mtime_ns == written
    town.workspace.sources.add(town.write("organ.txt", "The organ is tuned in May."))
    assert not town.workspace.ask("Is the organ tuned?").abstained
    assert index_file(town) != file


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: shutil.rmtree(file.parent.parent),
        lambda file: file.unlink(),
        lambda file: file.write_bytes(b""),
        lambda file: file.write_bytes(file.read_bytes()[:9000]),
        lambda file: file.write_bytes(b"x" * file.stat().st_size),
        lambda file: file.write_bytes(file.read_bytes().replace(b"the verger.", b"the sexton.")),
        lambda file: next(file.parent.glob("*.json")).write_text("[1, 2"),
    ],
    ids=["folder gone", "file gone", "emptied", "cut short", "overwritten", "misquoting", "pointer"],
)
def test_a_damaged_index_is_built_again(town, damage):
    before = town.workspace.ask(QUESTION).passages
    damage(index_file(town))
    assert town.workspace.ask(QUESTION).passages == before != []


def test_no_embedding_model_is_loaded_unless_it_is_turned_on(town, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastembed", None)
    dense._model.cache_clear()
    assert town.workspace.ask(QUESTION).retrieval == "lexical"
    town.write("holdgraph.toml", "[ask]", "embeddings = true")
    with pytest.raises(InputError, match="`embeddings` extra"):
        town.workspace.ask(QUESTION)


def test_a_misspelt_setting_is_refused(town):
    town.write("holdgraph.toml", "[ask]", "embedings = true")
    with pytest.raises(InputError, match=r"\[ask\] takes only"):
        town.workspace.ask(QUESTION)


def test_fusion_finds_what_shares_few_words_and_embeds_each_passage_once(town, monkeypatch):
    numpy, embedded = pytest.importorskip("numpy", reason="comes with the embeddings extra"), []

    def embed(text):
        embedded.append(text)
        return numpy.eye(384, dtype="float32")[int("bells" in text)]

    monkeypatch.setattr(dense, "embed", embed)
    question = "Why does the verger lubricate the bells?"
    assert town.workspace.ask(question).abstained
    monkeypatch.setenv("HOLDGRAPH_EMBEDDINGS", "1")
    reply = town.workspace.ask(question)
    assert (reply.retrieval, reply.passages[0].source) == ("fused", "bells.txt")
    town.workspace.sources.add(town.write("organ.txt", "The organ is tuned in May."))
    town.workspace.ask(question)
    assert [sum(word in text for text in embedded) for word in ("oiled", "organ")] == [1, 1]


def contents(office):
    """The index's rows and rankings, and the replies that it gives."""
    questions = QUESTION, "Is H-21 in force?", "Can B-200 be destroyed?", "Who insures Old Wheezy or Weir Cottage?"
    replies = [replace(office.workspace.ask(question), stages=[]) for question in questions]
    with closing(sqlite3.connect(index_file(office))) as db:
        names = "document", "passage", "subject", "hold", "synonym", "search_terms"
        ranks = db.execute("SELECT rowid, bm25(search) FROM search WHERE search MATCH 'the OR hold'").fetchall()
        return replies, ranks, [Counter(db.execute(f"SELECT * FROM {name}")) for name in names]


def test_only_the_sources_that_changed_are_cut_again_and_the_index_is_as_if_new(town, monkeypatch):
    cut, passages_of = set(), building.passages_of
    monkeypatch.setattr(building, "passages_of", lambda *given: cut.add(given[1].name) or passages_of(*given))
    workspace, signed = town.workspace, {"by": "records officer", "reason": "as agreed"}
    home = workspace.path.parent

    def add(name, *lines):
        workspace.sources.add(town.write(name, *lines))

    def new_hold():
        add("holds.csv", *(home / "holds.csv").read_text().splitlines(), "H-30,active,all financial records")

    changes = [
        (town.check, set()),
        (lambda: add("organ.txt", "The Great Organ (also known as Old Wheezy) is tuned in May."), {"organ.txt"}),
        (new_hold, {"holds.csv"}),
        (
            lambda: workspace.holds.release("H-21", on="2026-02-01", evidence=home / "bells.txt", **signed),
            {"bells.txt"},
        ),
        (lambda: town.check(as_of="2026-01"), set()),
        (lambda: add("bells.txt", "The bells are oiled by the sexton."), {"bells.txt"}),
        (lambda: workspace.sources.withdraw("organ.txt", in_error=True, **signed), set()),
    ]
    workspace.ask(QUESTION)
    for change, expected in changes:
        cut.clear()
        change()
        updated = contents(town)
        assert {Path(name).name for name in cut} == expected
        # The updated index is put back, so that each change builds on the last.
        folder = index_file(town).parent
        aside = folder.rename(home / "aside")
        assert contents(town) == updated
        shutil.rmtree(folder)
        aside.rename(folder)
