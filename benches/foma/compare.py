"""Checks `chunklab rewrite` against foma on random cascades, and times it against flookup."""

import argparse
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cascades import ALPHABETS, Cascades

TIMED_CASES = [("ascii", 1), ("ascii", 2), ("unicode", 1), ("unicode", 2), ("clusters", 1)]
TIMED_RULES = 40
RUNS = 3


def cpu_seconds(command: list[str], words: Path, out: Path) -> float:
    """Runs `command` from `words` to `out`, and returns its user and system time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with words.open("rb") as source, out.open("wb") as sink:
        ended = subprocess.run(
            command, stdin=source, stdout=sink, stderr=subprocess.PIPE, check=False
        )
    if ended.returncode:
        sys.exit(ended.stderr.decode())
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Trial:
    """One cascade and its words, ready for both programs."""

    def __init__(self, folder: Path, chunklab: str, cascades: Cascades, rules: int) -> None:
        self.folder = folder
        self.words = folder / "words.txt"
        self.texts = cascades.files(rules)
        rule_file, script, net = (folder / name for name in ["a.rules", "a.foma", "a.fst"])
        rule_file.write_text(self.texts.ours, encoding="utf-8")
        script.write_text(f"{self.texts.foma}sort in\nsave stack {net}\n", encoding="utf-8")
        net.unlink(missing_ok=True)
        subprocess.run(["foma", "-q", "-f", str(script)], capture_output=True, check=True)
        self.ours = [chunklab, "rewrite", str(rule_file)]
        self.flookup = ["flookup", "-i", "-x", "-w", "", str(net)]

    def race(self, flags: list[str]) -> tuple[float, float]:
        """Both programs' CPU time. Exits if their outputs differ."""
        ours, theirs = self.folder / "ours.txt", self.folder / "theirs.txt"
        times = (
            cpu_seconds(self.ours, self.words, ours),
            cpu_seconds(self.flookup + flags, self.words, theirs),
        )
        if ours.read_bytes() != theirs.read_bytes():
            lists = (path.read_text("utf-8").splitlines() for path in [self.words, ours, theirs])
            first = next((row for row in zip(*lists, strict=False) if row[1] != row[2]), None)
            sys.exit(f"word, chunklab, foma: {first}\n{self.texts.ours}{self.texts.foma}")
        return times


def check(folder: Path, options: argparse.Namespace) -> None:
    """Small alphabets make the rules overlap and feed each other often."""
    for number in range(options.sets):
        rng = random.Random(f"{options.seed} check {number}")
        letters = rng.sample(rng.choice(list(ALPHABETS.values())), rng.randint(3, 8))
        cascades = Cascades(rng, letters, context=2, whole_notation=True)
        trial = Trial(folder, options.chunklab, cascades, rng.randint(1, 4))
        trial.words.write_text(cascades.words(500, extra="Ж"), encoding="utf-8")
        trial.race([])
    print(f"{options.sets} random cascades gave foma's output on 500 words each.")


def time(folder: Path, options: argparse.Namespace) -> None:
    """Each program's best of a few runs; flookup's is with or without its index."""
    print(f"CPU seconds for {TIMED_RULES} rules and {options.words:,} words")
    print(f"{'alphabet':10}{'context':>8}{'chunklab':>10}{'flookup':>10}{'ratio':>8}")
    for alphabet, context in TIMED_CASES:
        rng = random.Random(f"{options.seed} {alphabet} {context}")
        cascades = Cascades(rng, ALPHABETS[alphabet], context, whole_notation=False)
        trial = Trial(folder, options.chunklab, cascades, TIMED_RULES)
        trial.words.write_text(cascades.words(options.words), encoding="utf-8")
        races = [trial.race(["-I", "f"] if run % 2 else []) for run in range(RUNS)]
        ours, theirs = (min(times) for times in zip(*races, strict=True))
        print(f"{alphabet:10}{context:8}{ours:10.3f}{theirs:10.3f}{theirs / ours:7.1f}×")


def main() -> None:
    """Runs the check and then the timings."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunklab", default="target/release/chunklab")
    parser.add_argument("--sets", type=int, default=300, help="rule sets to check")
    parser.add_argument("--words", type=int, default=1_000_000, help="words to time; 0 for none")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if not (shutil.which("foma") and shutil.which("flookup")):
        sys.exit("This needs foma and flookup: on Debian, `apt install foma`.")
    with tempfile.TemporaryDirectory() as folder:
        check(Path(folder), options)
        if options.words:
            time(Path(folder), options)


if __name__ == "__main__":
    main()
