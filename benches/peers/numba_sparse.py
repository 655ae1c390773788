"""The sparse cases in numba, with a tile of rows across the vector lanes."""

from functools import partial

import numpy as np
from case import Case, Floats, Jobs, aligned
from numba_parts import F, Kernel, kernel, sigmoid
from numpy.typing import NDArray

Indices = NDArray[np.uint32]
# Where each row starts, and each term's source and weight.
Links = tuple[Indices, Indices, Floats]


def relaxer(case: Case, lanes: int) -> Kernel:
    """A kernel compiled for this many lanes. A tile runs until its last row has settled."""
    units, cycles, converges = case.units, case.max_cycles, case.converges
    tolerance, gap, rivals = F(case.tolerance), F(case.gap), np.array(case.rivals or [[0, 0]])

    @kernel
    def cycle(
        links: Links, drive: Floats, old: Floats, new: Floats, net: Floats, moved: Floats
    ) -> None:
        starts, sources, weights = links
        for unit in range(units):
            for lane in range(lanes):
                net[lane] = drive[unit, lane]
            term, end = np.int64(starts[unit]), np.int64(starts[unit + 1])
            while term + 3 < end:
                wa, wb, wc, wd = (
                    weights[term],
                    weights[term + 1],
                    weights[term + 2],
                    weights[term + 3],
                )
                a, b, c, d = sources[term], sources[term + 1], sources[term + 2], sources[term + 3]
                for lane in range(lanes):
                    pair = wa * old[a, lane] + wb * old[b, lane]
                    net[lane] += pair + wc * old[c, lane] + wd * old[d, lane]
                term += 4
            for last in range(term, end):
                weight, source = weights[last], sources[last]
                for lane in range(lanes):
                    net[lane] += weight * old[source, lane]
            for lane in range(lanes):
                output = sigmoid(net[lane])
                new[unit, lane] = output
                if converges:
                    moved[lane] = max(moved[lane], abs(output - old[unit, lane]))

    @kernel
    def relax(
        links: Links, read: Indices, tiles: tuple[Floats, Floats], room: Floats, results: Floats
    ) -> Floats:
        drives, starts = tiles
        net, moved = np.empty(lanes, np.float32), np.empty(lanes, np.float32)
        for tile, drive in enumerate(drives):
            old, new, running = room[0], room[1], np.ones(lanes, np.bool_)
            for unit in range(units):
                for lane in range(lanes):
                    old[unit, lane] = starts[tile, unit, lane] if converges else 0
            for _ in range(cycles):
                moved[:] = 0
                cycle(links, drive, old, new, net, moved)
                old, new = new, old
                for lane in range(lanes if converges else 0):
                    if running[lane] and moved[lane] < tolerance:
                        running[lane] = False
                        for first, second in rivals:
                            running[lane] |= abs(old[first, lane] - old[second, lane]) <= gap
                        for column, unit in enumerate(read):
                            results[column, tile * lanes + lane] = old[unit, lane]
                if not running.any():
                    break
            for column in range(0 if converges else len(read)):
                for lane in range(lanes):
                    results[column, tile * lanes + lane] = old[read[column], lane]
        return results.T

    return relax


def jobs(case: Case) -> Jobs:
    # Unsigned indices spare numba its test for negative ones.
    links = (
        case.links.indptr.astype(np.uint32),
        case.links.indices.astype(np.uint32),
        case.links.data,
    )
    results = aligned(case.our_outputs.T * 0)
    # With fewer lanes LLVM unrolls the loops over them before it can vectorise them.
    for lanes in (64, 128) if len(case.inputs) >= 128 else (64,):
        tiles = case.tiles(lanes)
        room = aligned(np.zeros((2, case.units, lanes)))
        yield (
            f"numba, {lanes} lanes",
            partial(relaxer(case, lanes), links, case.read, tiles, room, results),
        )
