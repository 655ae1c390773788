"""Times every chunklab command on a small input, a large one, and one ten times larger."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

FLAGS = 30
LETTERS = "abcdefghijklmnopqrstuvwxyzαβγδεζηθικλμνξ"


@dataclass(frozen=True)
class Size:
    clauses: int
    rows: int
    rules: int
    words: int
    trials: int


SIZES = [Size(8, 20, 5, 100, 1), Size(1000, 10_000, 40, 100_000, 10_000)]
SIZES.append(Size(10_000, 100_000, 400, 1_000_000, 100_000))

# Each command grows in one input; `small.*` names the first size's file.
COMMANDS = [
    ("ilpi predict, by clauses", "ilpi predict theory.pl small.csv"),
    ("ilpi predict, by rows", "ilpi predict small.pl table.csv"),
    ("ilpi practice, by clauses", "ilpi practice theory.pl small.csv -o practised.ron"),
    ("ilpi practice, by rows", "ilpi practice small.pl table.csv -o other.ron"),
    ("ilpi rules, by clauses", "ilpi rules practised.ron"),
    ("ilpi explain --html, by clauses", "ilpi explain practised.ron small.csv --row 1 --html x"),
    ("ilpi refine, by clauses", "ilpi refine theory.pl small.csv -o other.ron"),
    ("ilpi refine, by rows", "ilpi refine small.pl table.csv -o other.ron"),
    ("ilpi evaluate --folds 2, by rows", "ilpi evaluate small.pl table.csv --folds 2"),
    ("rewrite, by rules", "rewrite stream.rules small.txt"),
    ("rewrite, by words", "rewrite small.rules words.txt"),
    ("chunk train, by words", "chunk train small.rules words.txt -o few.ron"),
    ("chunk apply, by words", "chunk apply few.ron words.txt"),
    ("chunk train, by rules", "chunk train stream.rules --random 10000 -o chunks.ron"),
    ("chunk verify, by rules", "chunk verify chunks.ron"),
    ("chunk list --html, by rules", "chunk list chunks.ron --html x"),
    ("run, by trials", "run study.ron --out results --overwrite"),
]


def theory(draw: random.Random, clauses: int) -> str:
    """Two clauses for each head of a tree, in which a head's children are its next four."""
    heads, lines = clauses // 2, []
    for head in range(heads):
        for pair in (0, 2):
            children = [4 * head + pair + 1, 4 * head + pair + 2]
            body = [f"h{n}" if n < heads else f"f{draw.randrange(FLAGS)}" for n in children]
            lines.append(f"h{head} :- {body[0]}, not({body[1]}).\n")
    return "".join(lines)


def table(draw: random.Random, rows: int) -> str:
    """Its label follows two of the columns, whatever the theory says."""
    lines = [",".join(f"f{n}" for n in range(FLAGS)) + ",h0\n"]
    for _ in range(rows):
        cells = draw.choices("01", k=FLAGS)
        lines.append(",".join([*cells, max(cells[:2])]) + "\n")
    return "".join(lines)


def rules(draw: random.Random, count: int) -> str:
    """Each rule moves a letter later in the alphabet, so that the set always stops."""
    lines = ["mode stream\n"]
    for _ in range(count):
        old, new = sorted(draw.sample(range(len(LETTERS)), 2))
        lines.append(f"{LETTERS[old]} -> {LETTERS[new]} / _ {draw.choice(LETTERS)}\n")
    return "".join(lines)


def inputs(draw: random.Random, size: Size) -> dict[str, str]:
    practice = 'Practice(theory: "builtin:cup.pl", table: "builtin:cups.csv", presentations: [0])'
    conditions = f'[(name: "cups", procedure: {practice})]'
    return {
        "theory.pl": theory(draw, size.clauses),
        "table.csv": table(draw, size.rows),
        "stream.rules": rules(draw, size.rules),
        "words.txt": "".join("".join(draw.choices(LETTERS, k=8)) + "\n" for _ in range(size.words)),
        "study.ron": f'(name: "study", trials: {size.trials}, conditions: {conditions})',
    }


def measure(chunklab: Path, command: str, folder: Path) -> str:
    """The command's CPU time and peak memory, by GNU time, whose own process is small."""
    timed = ["time", "--format=%M", "--output=peak", str(chunklab), *command.split()]
    with subprocess.Popen(
        timed, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr is not None
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command}: {messages}")
    megabytes = int((folder / "peak").read_text()) / 1024
    return f"{1000 * (usage.ru_utime + usage.ru_stime):,.0f} ms, {megabytes:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chunklab", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    draw = random.Random(arguments.seed)
    sets = [inputs(draw, size) for size in SIZES]
    small = {"small" + Path(name).suffix: text for name, text in sets[0].items()}
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(index)) for index in range(len(sets))]
        for folder, files in zip(folders, sets, strict=True):
            folder.mkdir()
            for name, text in (files | small).items():
                (folder / name).write_text(text, encoding="utf-8")
        print("| Command | Small | Large | Ten times larger |\n|---|--:|--:|--:|")
        for label, command in COMMANDS:
            cells = [measure(arguments.chunklab.resolve(), command, folder) for folder in folders]
            print(f"| {label} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
