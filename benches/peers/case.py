"""One benchmark case, as the Rust side wrote it out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]

# Does a case's whole work, and returns the outputs that were asked for, row by row.
Job = Callable[[], Any]

# Each way in which a peer can do a case: its name and its job.
Jobs = Iterator[tuple[str, Job]]


def aligned(values: ArrayLike) -> Floats:
    """A single-precision copy that starts on a cache line, as our own arrays do."""
    array = np.asarray(values, np.float32)
    room = np.empty(array.size + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    copy = room[start : start + array.size].reshape(array.shape)
    copy[...] = array
    return copy


@dataclass(frozen=True)
class Case:
    """A cycle is o ← σ(links · o + feeds · input + bias)."""

    links: scipy.sparse.csr_array
    feeds: scipy.sparse.csr_array
    bias: Floats
    # The input that each unit starts at, or −1 for 0. Only compiled theories start at inputs.
    copies: NDArray[np.int32]
    inputs: Floats
    read: NDArray[np.uint32]
    our_outputs: Floats
    our_cycles: NDArray[np.uint32]
    mode: str
    min_cycles: int
    max_cycles: int
    tolerance: float
    rivals: list[list[int]]
    gap: float
    rule: list[float]

    @classmethod
    def load(cls, folder: Path, settings: dict[str, Any]) -> Self:
        names = ["terms", "bias", "copies", "inputs", "read", "outputs", "cycles"]
        terms, bias, copies, inputs, read, outputs, cycles = (
            np.fromfile(folder / n, "<f4") for n in names
        )
        inputs, outputs = inputs.reshape(len(cycles), -1), outputs.reshape(len(cycles), -1)
        read, cycles = read.astype(np.uint32), cycles.astype(np.uint32)
        units, terms = len(bias), terms.reshape(-1, 3)
        places = terms[:, 0].astype(np.int32), terms[:, 1].astype(np.int32)
        shape = units, units + inputs.shape[1]
        weights = scipy.sparse.csr_array((terms[:, 2], places), shape)
        links, feeds = weights[:, :units], weights[:, units:]
        return cls(
            links, feeds, bias, copies.astype(np.int32), inputs, read, outputs, cycles, **settings
        )

    @property
    def units(self) -> int:
        return len(self.bias)

    @property
    def is_dense(self) -> bool:
        return bool(self.links.nnz > self.units**2 / 2)

    @property
    def converges(self) -> bool:
        """Whether the stop test ends a row, and not a fixed number of cycles."""
        return self.min_cycles < self.max_cycles

    def matrix(self) -> Floats:
        return aligned(self.links.toarray())

    def drives(self) -> Floats:
        """What the inputs and the bias add to each unit. Peers get this for nothing."""
        return aligned(self.inputs @ self.feeds.T + self.bias)

    def starts(self) -> Floats:
        return aligned(np.where(self.copies < 0, 0, self.inputs[:, self.copies]))

    def tiles(self, lanes: int) -> tuple[Floats, Floats]:
        """The drives and the starts, as tiles × units × lanes."""
        drives, starts = (v.reshape(-1, lanes, self.units) for v in (self.drives(), self.starts()))
        return aligned(drives.transpose(0, 2, 1)), aligned(starts.transpose(0, 2, 1))
