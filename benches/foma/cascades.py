"""Random cascades, each written both in chunklab's notation and in foma's."""

import random
from dataclasses import dataclass

ALPHABETS = {
    "ascii": list("abcdefghijklmnopqrstuvwxyz"),
    "unicode": list("aeioumnptkslrąęłżśćɲʂɨəαβγ"),
    "clusters": [*"aeioumnptkslrɲʂɨə", "t͡ɕ", "d͡ʑ", "kʲ", "pʰ", "ɔ̃", "ɛ̃", "n̪"],
}


@dataclass(frozen=True)
class Text:
    """One thing in the two notations."""

    ours: str
    foma: str


def joined(parts: list[Text]) -> Text:
    """The parts one after the other."""
    return Text(" ".join(p.ours for p in parts), " ".join(p.foma for p in parts))


def string(symbols: list[str]) -> Text:
    """A fixed string, or nothing."""
    if not symbols:
        return Text("0", "0")
    return joined([Text(symbol, f'"{symbol}"') for symbol in symbols])


def choice(members: list[Text]) -> Text:
    """Any one of the members."""
    ours = ",".join(member.ours for member in members)
    foma = " | ".join(member.foma for member in members)
    return Text(f"{{{ours}}}", f"[{foma}]")


@dataclass
class Cascades:
    """Draws rules. `context` bounds a rule's context positions on each side."""

    rng: random.Random
    letters: list[str]
    context: int
    whole_notation: bool

    def chance(self, share: float) -> bool:
        """True this share of the time."""
        return self.rng.random() < share

    def strings(self, count: int) -> list[list[str]]:
        """Distinct members for a set. With the whole notation, some are longer."""
        members = [[letter] for letter in self.rng.sample(self.letters, count)]
        if self.whole_notation and self.chance(0.3):
            members.append([members[0][0], self.rng.choice(self.letters)])
        return members

    def position(self) -> Text:
        """A letter, a set or a wildcard."""
        if self.whole_notation and self.chance(0.1):
            return Text("*", "?")
        if self.chance(0.5):
            return string([self.rng.choice(self.letters)])
        size = self.rng.randint(2, max(2, len(self.letters) // 5))
        return choice([string(member) for member in self.strings(size)])

    def side(self, least: int) -> list[Text]:
        """One context, from the target outwards."""
        parts = [self.position() for _ in range(self.rng.randint(least, self.context))]
        if parts and self.chance(0.1):
            edge = Text("#", ".#.")
            parts[-1] = edge if self.chance(0.5) else choice([edge, parts[-1]])
        if parts and self.whole_notation and self.chance(0.2):
            optional = self.position()
            parts.insert(0, Text(f"({optional.ours})", f"({optional.foma})"))
        return parts

    def result(self) -> Text:
        """Mostly one letter, and sometimes none or two."""
        length = self.rng.choices([0, 1, 2], [15, 75, 10])[0]
        return string(self.rng.choices(self.letters, k=length))

    def change(self) -> Text:
        """An insertion, paired sets or a replacement."""
        if self.chance(0.1):
            new = string([self.rng.choice(self.letters)])
            return Text(f"0 -> {new.ours}", f"[..] -> {new.foma}")
        if self.chance(0.25):
            read = [string([letter]) for letter in self.rng.sample(self.letters, 3)]
            written = [self.result() for _ in read]
            pairs = [f"{a.foma} @-> {b.foma}" for a, b in zip(read, written, strict=True)]
            return Text(f"{choice(read).ours} -> {choice(written).ours}", ", ".join(pairs))
        length = 2 if self.chance(0.2) else 1
        target, result = joined([self.position() for _ in range(length)]), self.result()
        return Text(f"{target.ours} -> {result.ours}", f"[{target.foma}] @-> {result.foma}")

    def rule(self) -> Text:
        """A rule with context on at least one side."""
        change, left = self.change(), joined(self.side(0)[::-1])
        right = joined(self.side(0 if left.ours else 1))
        return Text(
            f"{change.ours} / {left.ours} _ {right.ours}",
            f"[{change.foma} || {left.foma} _ {right.foma}]",
        )

    def files(self, count: int) -> Text:
        """A rule file, and the foma script that composes the same rules into one net."""
        rules = [self.rule() for _ in range(count)]
        ours = ["mode cascade", "symbols " + " ".join(self.letters)]
        ours += [rule.ours for rule in rules]
        # The first net declares every symbol, so that flookup divides words as we do.
        every = choice([string([letter]) for letter in self.letters] + [Text("", "?")])
        nets = " .o.\n".join([f"{every.foma}*"] + [rule.foma for rule in rules])
        return Text("\n".join(ours) + "\n", f"regex {nets};\n")

    def words(self, count: int, extra: str = "") -> str:
        """Words of 4 to 12 symbols, which may include `extra` ones that no rule names."""
        symbols = self.letters + list(extra)
        lengths = self.rng.choices(range(4, 13), k=count)
        return "".join("".join(self.rng.choices(symbols, k=n)) + "\n" for n in lengths)
