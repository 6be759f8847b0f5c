"""How long `ask` takes with no model, on a workspace of about 100,000 passages.

    python benchmarks/ask.py [--passages 100000] [--keep DIR]

Three fifths of the passages are prose, in documents of about sixteen; the rest are rows of an inventory and a hold
register. The prose has a small vocabulary, so most words of a question are in thousands of passages: the slow case.
Each question opens the workspace anew, as the workbench does. With --keep, a later run reuses the workspace.
Exits 1 if the 95th percentile is 300 ms or more.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from holdgraph import Workspace
from holdgraph.access.folder import DEFAULT_NAME, Folder
from holdgraph.search.index import open_index

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from corpus.questions.generate import FIRMS, KINDS, OFFICES, OTHERS, background

TARGET_SECONDS = 0.3
_TEXTS_IN_A_DOCUMENT = 16
_PASSAGES_IN_A_DOCUMENT = 16
_CATEGORIES = ["financial", "contracts", "correspondence", "permits", "personnel"]
QUESTIONS = {
    "prose": [
        "What did counsel say about {other} {kind}, and does it still stand?",
        "How long does {office} keep its {kind}?",
        "Which records are not covered by the notice on {other}?",
        "How much does {firm} want to collect the cabinets, and who approved the minutes?",
        "Were any {kind} or {kind2} damaged by a leak?",
    ],
    "common words": ["Which records are on hold?", "may records be destroyed while a claim is open"],
    "absent": ["Who insures the lighthouse at {other}?"],
    "named hold": ["Is H-{hold:05} still in force?"],
    "named record": ["Can BX-{record:06} be destroyed?"],
}


def build(home: Path, passages: int) -> None:
    chance, documents = random.Random(1), passages * 3 // 5 // _PASSAGES_IN_A_DOCUMENT
    texts = (each["text"] for each in background(documents * _TEXTS_IN_A_DOCUMENT))
    (home / "documents").mkdir(parents=True)
    for number in range(documents):
        text = "\n".join(next(texts) for _ in range(_TEXTS_IN_A_DOCUMENT))
        (home / "documents" / f"{number}.txt").write_text(text, encoding="utf-8")
    holds = ["hold_id,status,scope"] + [
        f"H-{n:05},{chance.choice(['active', 'released'])},all {chance.choice(_CATEGORIES)} of the Site {n} project"
        for n in range(passages // 50)
    ]
    records = ["series_id,series_title,record_category,related_project,record_closed,retention_period"] + [
        f"BX-{n:06},{chance.choice(KINDS)},{chance.choice(_CATEGORIES)},Site {chance.randrange(passages // 50)},"
        f"{chance.randint(2005, 2024)}-06,7 years"
        for n in range(passages * 19 // 50)
    ]
    for name, rows in ("holds.csv", holds), ("boxes.csv", records):
        (home / name).write_text("\n".join(rows), encoding="utf-8")
    with Workspace(home / DEFAULT_NAME) as workspace:
        workspace.sources.add(home / "documents", role="reference")
        workspace.check(home / "boxes.csv", holds=home / "holds.csv", as_of="2026-08")


def questions(passages: int, rounds: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(2)
    for _ in range(rounds):
        for kind, forms in QUESTIONS.items():
            for form in forms:
                values = {"other": OTHERS, "kind": KINDS, "kind2": KINDS, "office": OFFICES, "firm": FIRMS}
                numbers = {"hold": chance.randrange(passages // 50), "record": chance.randrange(passages * 19 // 50)}
                yield kind, form.format(**{name: chance.choice(each) for name, each in values.items()}, **numbers)


def percentile(seconds: list[float]) -> float:
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1]


def measure(home: Path, passages: int, rounds: int) -> bool:
    path = home / DEFAULT_NAME
    if not path.exists():
        build(home, passages)
    began = time.process_time()
    with closing(Folder(path)) as folder, closing(open_index(folder, None, print, rebuild=True)) as index:
        size = index.path.stat().st_size / 1e6
        print(f"{index.size:,} passages indexed in {time.process_time() - began:.1f} s of CPU time, {size:.0f} MB")
    taken: dict[str, list[float]] = defaultdict(list)
    processor = []
    for kind, question in questions(passages, rounds):
        began, began_processor = time.perf_counter(), time.process_time()
        with Workspace(path) as workspace:
            workspace.ask(question)
        taken[kind].append(time.perf_counter() - began)
        processor.append(time.process_time() - began_processor)
    every = [seconds for each in taken.values() for seconds in each]
    for kind, each in {**taken, "all": every, "all, CPU time": processor}.items():
        print(f"{kind:14}{len(each):4} asked  median {statistics.median(each):.3f} s  p95 {percentile(each):.3f} s")
    began = time.perf_counter()
    command = [sys.executable, "-m", "holdgraph", "ask", "How long does Parks keep drawings?", "--workspace", str(path)]
    subprocess.run(command, check=True, capture_output=True)
    print(f"one question from the command line, with Python's start: {time.perf_counter() - began:.2f} s")
    print(f"the first question after a new hold in the register: {after_a_new_hold(home):.1f} s of CPU time")
    return percentile(every) < TARGET_SECONDS


def after_a_new_hold(home: Path) -> float:
    register = home / "holds.csv"
    text = register.read_text(encoding="utf-8")
    register.write_text(f"{text}\nN-{len(text)},active,all permits of the Weir project", encoding="utf-8")
    with Workspace(home / DEFAULT_NAME) as workspace:
        workspace.sources.add(register, role="holds")
        began = time.process_time()
        workspace.ask("Is there a hold on Weir permits?")
        return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=20, help="of ten questions")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(given.keep or Path(scratch), given.passages, given.rounds) else 1)


if __name__ == "__main__":
    main()
