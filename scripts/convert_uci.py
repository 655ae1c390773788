#!/usr/bin/env python3
"""Turn the UCI promoter and splice-junction files into tables and theories for chunklab.

Download "Molecular Biology (Promoter Gene Sequences)" and "Molecular Biology (Splice-junction
Gene Sequences)" from the UCI Machine Learning Repository and unpack them under one folder.
This writes OUT/promoters and OUT/splice, each with data.csv and theory.pl.
"""

import argparse
import re
from pathlib import Path

AMBIGUOUS_BASES = {"m": "{a,c}", "r": "{a,g}", "y": "{c,t}"}


def columns(start: int, count: int) -> list[str]:
    """Name `count` positions from `start` on. There is no position 0."""
    return [f"p{place}" for place in range(start, start + count + 1) if place][:count]


def table(data: str, start: int, labels: dict[str, str]) -> str:
    """Split each `label, name, sequence` line into one column for each base."""
    rows = []
    for line in filter(str.strip, data.lower().splitlines()):
        label, _name, sequence = (part.strip() for part in line.split(","))
        rows.append([*sequence, labels.get(label, label)])
    header = [*columns(start, len(rows[0]) - 1), "class"]
    return "".join(",".join(row) + "\n" for row in [header, *rows])


def clauses(theory: str) -> list[str]:
    """Find the clauses among the prose, and put each on one line."""
    code = re.sub(r"%.*", "", theory.lower())
    found = re.findall(r"^\s*([\w-]+\s*::?-[^.]*\.)", code, re.MULTILINE)
    return [" ".join(clause.split()) + "\n" for clause in found]


def promoter_theory(theory: str) -> str:
    """Supply the `=` that some conditions lack, and make the goal name the label column."""
    text = re.sub(r"(p-\d+) ([acgt])", r"\1=\2", "".join(clauses(theory)))
    return text.replace("promoter :-", "class=promoter :-")


def conditions(shorthand: re.Match[str]) -> str:
    """Spell out a stretch of bases such as @-3 `taa'."""
    start, bases = int(shorthand[1]), shorthand[2]
    named = zip(columns(start, len(bases)), bases, strict=True)
    return ", ".join(f"{name}={AMBIGUOUS_BASES.get(base, base)}" for name, base in named)


def splice_theory(theory: str) -> str:
    """Expand the shorthand, and read the nine numbered IE-stop rules as one disjunction."""
    text = re.sub(r"@(-?\d+) `(\w+)'", conditions, "".join(clauses(theory)))
    text = re.sub(r"-stop\d?", "_stop", text).replace("pyramidine-rich", "pyrimidine_rich")
    return re.sub(r"^(ei|ie) :-", r"class=\1 :-", text, flags=re.MULTILINE)


def main() -> None:
    """Convert both data sets."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("download", type=Path, help="the folder with the unpacked files")
    parser.add_argument("out", type=Path, help="the folder to write into")
    arguments = parser.parse_args()

    def read(name: str) -> str:
        path: Path | None = min(arguments.download.rglob(name), default=None)
        if path is None:
            parser.error(f"there is no {name} under {arguments.download}")
        return path.read_text(encoding="utf-8")

    files = {
        "promoters/data.csv": table(read("promoters.data"), -50, {"+": "promoter", "-": "other"}),
        "promoters/theory.pl": promoter_theory(read("promoters.theory")),
        "splice/data.csv": table(read("splice.data"), -30, {}),
        "splice/theory.pl": splice_theory(read("splice.theory")),
    }
    for name, text in files.items():
        (arguments.out / name).parent.mkdir(parents=True, exist_ok=True)
        (arguments.out / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
