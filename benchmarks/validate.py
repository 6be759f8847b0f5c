"""Times `holdgraph validate` against pySHACL, pyshifty and the bare `shacl` package: same files, whole processes.

    pip install pyshifty shacl
    python benchmarks/validate.py [--runs N] [--turtle] [sparql] [pyshacl] [core]
    python benchmarks/validate.py published --published FOLDER

FOLDER holds published shapes, which are not in this repository: a subfolder for each case with `shapes.*` and `data.*`,
plain or gzipped, and `cases.toml`, which gives each case's number of `results` and any `flags`. There `ontology = true`
passes the shapes to -e as well, and `race = false` only counts. Without the folder, that trial is skipped.

Exits 1 if results disagree or a target is missed. Needs a Unix, for the figures of each child process.
"""

import argparse
import compileall
import gzip
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox
from validate_data import CORE_SHAPES, EX, PROV, SPARQL_SHAPES, XSD, write_data

import holdgraph

# Each peer is used in its quickest way that yields every result, and prints the focus node of each.
PYSHIFTY = """
import pathlib, sys, shifty
report = shifty.validate_algebra(pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), infer=False)
print(*(violation.focus_node for violation in report.violations for _ in violation.reasons), sep="\\n")
"""
PYSHIFTY_PUBLISHED = """
import pathlib, sys, shifty
data, shapes, *flags = sys.argv[1:]
mode = "union" if "-e" in flags else "data"
try:
    shifty.validate_algebra(pathlib.Path(data), pathlib.Path(shapes), infer="-a" in flags, graph_mode=mode)
    print("ran")
except Exception:
    print("failed")
"""
BARE_SHACL = """
import sys, shacl
print(*(result.focus_node for result in shacl.validate(sys.argv[1], sys.argv[2]).results), sep="\\n")
"""


class Trial(NamedTuple):
    peer: str
    series: int
    shapes: str
    command: Callable[[Path, Path], list[object]]
    least_speedup: float
    least_for_turtle: float | None = None  # its parser is slower


class Measure(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    output: str


TRIALS = {
    "sparql": Trial("pyshifty", 10_000, CORE_SHAPES + SPARQL_SHAPES, lambda d, s: ["-c", PYSHIFTY, d, s], 6, 3),
    "pyshacl": Trial(
        "pySHACL", 1_000, CORE_SHAPES + SPARQL_SHAPES, lambda d, s: ["-m", "pyshacl", d, "-s", s, "-f", "nt"], 50
    ),
    "core": Trial("shacl", 100_000, CORE_SHAPES, lambda d, s: ["-c", BARE_SHACL, d, s], 1 / 1.5),
}


def measure(arguments: list[object]) -> Measure:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read()
    if process.returncode not in (0, 1) or not text:
        raise SystemExit(f"a validator exited {process.returncode} with no report; are the peers installed?")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Measure(wall, usage.ru_utime + usage.ru_stime, megabytes, text)


def focus_nodes(peer: str, output: str) -> Counter[str]:
    """How many results each node has."""
    if peer == "holdgraph":
        return Counter(result["focus"] for result in json.loads(output)["results"])
    return Counter(re.findall(r"shacl#focusNode> (<.*>)", output) if peer == "pySHACL" else output.split())


def run(trial: Trial, folder: Path, runs: int, turtle: bool) -> bool:
    data, shapes = folder / "data.nt", folder / "shapes.ttl"
    shapes.write_text(trial.shapes, encoding="utf-8")
    triples = write_data(data, trial.series)
    if turtle:
        ox.serialize(ox.parse(path=data), data.with_suffix(".ttl"), prefixes={"ex": EX, "prov": PROV, "xsd": XSD})
        data = data.with_suffix(".ttl")
    commands = {
        "holdgraph": ["-m", "holdgraph", "validate", data, "-s", shapes, "-f", "json"],
        trial.peer: trial.command(data, shapes),
    }
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(runs)]
    best = {name: min(each[name] for each in rounds) for name in commands}
    found = {name: focus_nodes(name, each.output) for name, each in best.items()}
    print(f"{trial.series:,} series, {triples:,} triples")
    for name, each in best.items():
        print(
            f"  {name:10}{each.wall:7.2f} s{each.cpu:7.2f} s CPU{each.megabytes:7.0f} MB",
            f"{found[name].total():7,} results",
        )
    ours, theirs = best.values()
    agree = bool(found["holdgraph"]) and found["holdgraph"] == found[trial.peer]
    target = (turtle and trial.least_for_turtle) or trial.least_speedup
    met = theirs.wall / ours.wall >= target and (trial.peer != "pyshifty" or ours.megabytes < theirs.megabytes)
    print(
        f"  {theirs.wall / ours.wall:.2f} times as fast ({theirs.cpu / ours.cpu:.2f} by CPU);",
        f"target {target:.2f} {'met' if met else 'MISSED'}; results {'agree' if agree else 'DISAGREE'}",
        flush=True,
    )
    return agree and met


def unpacked(case: Path, stem: str, folder: Path) -> Path:
    file = next(case.glob(f"{stem}.*"))
    copy = folder / file.name.removesuffix(".gz")
    copy.write_bytes(gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes())
    return copy


def run_published(source: Path | None, folder: Path, runs: int) -> bool:
    """pyshifty groups results in its own way, so only our counts are checked."""
    if source is None or not (source / "cases.toml").is_file():
        print("published shapes: skipped, since --published names no folder with a cases.toml")
        return True
    ratios, right = [], True
    for name, case in tomllib.loads((source / "cases.toml").read_text(encoding="utf-8")).items():
        data, shapes = (unpacked(source / name, stem, folder) for stem in ("data", "shapes"))
        flags = [*case.get("flags", ()), *(["-e", shapes] if case.get("ontology") else [])]
        commands = [["-m", "holdgraph", "validate", data, "-s", shapes, "-f", "json", *flags]]
        commands += [["-c", PYSHIFTY_PUBLISHED, data, shapes, *flags]] * case.get("race", True)
        rounds = [list(map(measure, commands)) for _ in range(runs)]
        ours, *peer = (min(each, key=lambda measured: measured.cpu) for each in zip(*rounds, strict=True))
        found = len(json.loads(ours.output)["results"])
        right &= found == case["results"]
        line = f"{name:10}{found:6,} results of {case['results']:,}{ours.cpu:7.2f} s CPU"
        if peer and peer[0].output.strip() == "ran":
            ratios.append(ours.cpu / peer[0].cpu)
            line += f"; pyshifty {peer[0].cpu:.2f} s; {ratios[-1]:.2f} times its time"
        print(line, flush=True)
    met = bool(ratios) and max(ratios) <= 1.5 and statistics.geometric_mean(ratios) <= 1
    mean = f"{statistics.geometric_mean(ratios):.2f}" if ratios else "unknown"
    print(f"  geometric mean {mean}; target 1 {'met' if met else 'MISSED'}; counts {'right' if right else 'WRONG'}")
    return right and met


def main() -> None:
    names = [*TRIALS, "published"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trials", nargs="*", help=f"any of {', '.join(names)}; default all")
    parser.add_argument("--runs", type=int, default=3, help="the quickest run of each counts")
    parser.add_argument("--turtle", action="store_true", help="write the data as Turtle, not N-Triples")
    parser.add_argument("--published", type=Path, metavar="FOLDER", help="published shapes with example data")
    options = parser.parse_args()
    if unknown := set(options.trials) - set(names):
        parser.error(f"no such trial: {', '.join(unknown)}")
    # pip has compiled the peers; a checkout may never have been.
    compileall.compile_dir(Path(holdgraph.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        outcomes = [
            run(TRIALS[name], Path(folder), options.runs, options.turtle)
            if name in TRIALS
            else run_published(options.published, Path(folder), options.runs)
            for name in options.trials or names
        ]
    raise SystemExit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
