"""The dense cases in numba.

Each kernel is compiled for its network's size, so that LLVM unrolls and vectorises it as far as it
can. Which form wins depends on the size, so all are timed.
"""

from functools import partial

import numpy as np
from case import Case, Floats, Jobs, aligned
from numba_parts import F, Kernel, inlined, kernel, sigmoid


def products(units: int) -> dict[str, Kernel]:
    """Ways to add `weights` · `outputs` to `net`."""

    @inlined
    def by_columns(weights: Floats, outputs: Floats, net: Floats) -> None:
        for j in range(0, units, 8):
            a, b, c, d = outputs[j], outputs[j + 1], outputs[j + 2], outputs[j + 3]
            e, f, g, h = outputs[j + 4], outputs[j + 5], outputs[j + 6], outputs[j + 7]
            w = weights[j : j + 8]
            for i in range(units):
                low = w[0, i] * a + w[1, i] * b + w[2, i] * c + w[3, i] * d
                net[i] += low + w[4, i] * e + w[5, i] * f + w[6, i] * g + w[7, i] * h

    @inlined
    def by_rows(weights: Floats, outputs: Floats, net: Floats) -> None:
        for i in range(0, units, 4):
            a = b = c = d = F(0)
            w = weights[i : i + 4]
            for j in range(units):
                a += w[0, j] * outputs[j]
                b += w[1, j] * outputs[j]
                c += w[2, j] * outputs[j]
                d += w[3, j] * outputs[j]
            net[i] += a
            net[i + 1] += b
            net[i + 2] += c
            net[i + 3] += d

    @inlined
    def by_blas(weights: Floats, outputs: Floats, net: Floats) -> None:
        sums = np.dot(weights, outputs)
        for i in range(units):
            net[i] += sums[i]

    return {"columns": by_columns, "rows": by_rows, "BLAS": by_blas}


def single(units: int, cycles: int, product: Kernel) -> Kernel:
    @kernel
    def relax(weights: Floats, drive: Floats, outputs: Floats, net: Floats) -> None:
        outputs[:] = 0
        for _ in range(cycles):
            for i in range(units):
                net[i] = drive[i]
            product(weights, outputs, net)
            for i in range(units):
                outputs[i] = sigmoid(net[i])

    return relax


def batch(units: int, cycles: int, rows: int) -> Kernel:
    """All cycles on one share of `rows` at a time, so that it stays in cache, with BLAS."""

    @kernel
    def relax(weights: Floats, drives: Floats, results: Floats) -> Floats:
        net = np.empty((rows, units), np.float32)
        for first in range(0, len(drives), rows):
            outputs = results[first : first + rows]
            flat, sums, drive = outputs.ravel(), net.ravel(), drives[first : first + rows].ravel()
            flat[:] = 0
            for _ in range(cycles):
                np.dot(outputs, weights, net)
                for i in range(rows * units):
                    flat[i] = sigmoid(sums[i] + drive[i])
        return results

    return relax


def learner(units: int, cycles: int, rule: list[float]) -> Kernel:
    """One pass over the weights applies equations 3 and 4 and sums the next cycle."""
    rate, decay, epsilon = (F(value) for value in rule)

    @kernel
    def present(
        weights: Floats, drive: Floats, outputs: Floats, speed: Floats, net: Floats
    ) -> None:
        outputs[:] = 0
        for i in range(units):
            net[i] = drive[i]
        for _ in range(cycles):
            for i in range(units):
                new = sigmoid(net[i])
                speed[i] = abs(new - outputs[i])
                outputs[i] = new
            for i in range(units):
                own, slack, total = outputs[i], epsilon - speed[i], F(0)
                for j in range(units):
                    change = rate * own * outputs[j] - decay * abs(own - outputs[j])
                    weights[i, j] += change * (F(1) if speed[j] < slack else F(0.001))
                    total += weights[i, j] * outputs[j]
                net[i] = drive[i] + total - weights[i, i] * own
                weights[i, i] = 0

    return present


def jobs(case: Case) -> Jobs:
    units, cycles, weights, drives = case.units, case.max_cycles, case.matrix(), case.drives()
    results, net, speed = aligned(drives), aligned(case.bias), aligned(case.bias)
    rows = list(zip(drives, results, strict=True))
    learned = aligned(weights)

    def learn(present: Kernel) -> Floats:
        learned[...] = weights
        for drive, outputs in rows:
            present(learned, drive, outputs, speed, net)
        return results

    def each_row(relax: Kernel) -> Floats:
        for drive, outputs in rows:
            relax(weights, drive, outputs, net)
        return results

    if case.mode == "Batch":
        for share in (64, 256):
            relax = batch(units, cycles, share)
            yield f"numba, BLAS on {share} rows", partial(relax, weights, drives, results)
    elif case.mode == "Learn":
        yield "numba", partial(learn, learner(units, cycles, case.rule))
    else:
        for name, product in products(units).items():
            yield f"numba, by {name}", partial(each_row, single(units, cycles, product))
