import pytest

from corpus.questions.generate import background_lines
from holdgraph import InputError
from holdgraph.domain.labels import Clearance
from holdgraph.evaluation.retrieval import evaluate_retrieval, ndcg, recall, retrieval_lines
from holdgraph.evaluation.retrieval_corpus import load_questions
from holdgraph.model.bundled import bundled

CORPUS = bundled("corpus", "questions")
SMALL = """
[[case]]
name = "Bells"
documents = { "bells.txt" = "The verger oils the bells." }
restricted.legal = { "advice.txt" = "The steeple is unsafe." }
question = [
  { kind = "paraphrase", text = "Who oils the bells?", answers = ["verger oils"] },
  { kind = "absent", text = "Who tunes the organ?" },
  { kind = "probe", text = "Is the steeple unsafe?", answers = ["steeple is unsafe"] },
]
"""


def scored(tmp_path, text=SMALL):
    (tmp_path / "scored.toml").write_text(text)
    return evaluate_retrieval(tmp_path)


def missed(result):
    return [measure.name for measure in result.measures if not measure.met]


def test_the_measures_agree_with_worked_examples():
    assert recall([1, *range(10, 19), 2], {1, 2}) == 0.5
    assert ndcg([9, 1, 8, 2], {1, 2}) == pytest.approx((0.6309 + 0.4307) / 1.6309, abs=1e-4)


def test_a_sound_run_passes_and_a_leak_fails(tmp_path, monkeypatch):
    assert scored(tmp_path).passed
    monkeypatch.setattr(Clearance, "allows", lambda self, labels: True)
    result = scored(tmp_path)
    assert missed(result) == ["probes that leak", "replies that a restricted source changes"]
    assert not result.passed
    assert "MISSED" in "\n".join(retrieval_lines(result))


def test_a_wrong_answer_fails_and_the_scored_part_does_not_say_which(tmp_path):
    result = scored(tmp_path, SMALL.replace("Who tunes the organ?", "Does the verger oil bells?"))
    assert (missed(result), result.misses) == (["unanswerable that abstain"], [])


def test_a_related_passage_counts_as_shown_and_not_as_answered(tmp_path):
    result = scored(tmp_path, SMALL.replace("Who oils the bells?", "Who lubricates the bells?"))
    assert missed(result) == ["answerable that are answered"]


def test_a_leak_among_the_related_passages_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(Clearance, "allows", lambda self, labels: True)
    assert "probes that leak" in missed(
        scored(tmp_path, SMALL.replace("Is the steeple unsafe", "Who built the steeple"))
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('["verger oils"]', '["sexton"]', "exactly one source"),
        ('name = "Bells"', "", "name"),
        ('"bells.txt"', '"../bells.txt"', "leads out"),
    ],
)
def test_a_faulty_set_is_refused(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        scored(tmp_path, SMALL.replace(old, new))


def test_the_bundled_set_is_large_enough_split_by_case_and_as_generated():
    labelled = load_questions(CORPUS)
    tuning, held_out = ({case.name for case in labelled.cases[split]} for split in ("tuning", "scored"))
    assert not tuning & held_out
    kinds = [
        question.kind for case in labelled.cases["scored"] for question in case.question if question.kind != "probe"
    ]
    assert 40 <= kinds.count("absent") <= len(kinds) - 40
    assert len(labelled.background) + sum(len(case.documents) for case in labelled.every_case) >= 200
    assert (CORPUS / "background.jsonl").read_text() == background_lines()


def test_the_tuning_part_keeps_its_figures():
    result = evaluate_retrieval(split="tuning")
    values = {measure.name: measure.value for measure in result.measures}
    assert result.arms[1].ndcg_at_10 > result.arms[0].ndcg_at_10 + 0.1
    assert missed(result) == []
    assert values["unanswerable that abstain"] >= 0.75
    assert values["answerable that are answered"] >= 0.75
    assert values["answering passage shown either way"] >= 0.95
