"""The cases in numpy and scipy: BLAS for the products, and everything else in place."""

from collections.abc import Callable
from functools import partial

import numpy as np
from case import Case, Floats, Jobs, aligned
from scipy.linalg.blas import ssymv
from scipy.special import expit


def squash(net: Floats) -> Floats:
    """The sigmoid, in place. On all but short arrays, tanh's vector code beats expit."""
    if net.size < 512:
        expit(net, out=net)
        return net
    net *= 0.5
    np.tanh(net, out=net)
    net *= 0.5
    net += 0.5
    return net


def relax(product: Callable[[Floats], Floats], drive: Floats, cycles: int) -> Floats:
    outputs = np.zeros_like(drive)
    for _ in range(cycles):
        net = product(outputs)
        net += drive
        outputs = squash(net)
    return outputs


def relax_symmetric(weights: Floats, drive: Floats, cycles: int) -> Floats:
    outputs = np.zeros_like(drive)
    for _ in range(cycles):
        outputs = squash(ssymv(1.0, weights, outputs, 1.0, drive))
    return outputs


def learn(case: Case, start: Floats, drives: Floats) -> list[Floats]:
    rate, decay, epsilon = case.rule
    weights, results = start.copy(), []
    for drive in drives:
        outputs = np.zeros_like(drive)
        for _ in range(case.max_cycles):
            old, outputs = outputs, squash(weights @ outputs + drive)
            speed = np.abs(outputs - old)
            change = np.outer(rate * outputs, outputs)
            change -= np.abs(np.subtract.outer(decay * outputs, decay * outputs))
            if 2 * speed.max() >= epsilon:
                change[np.add.outer(speed, speed) >= epsilon] *= 0.001
            np.fill_diagonal(change, 0)
            weights += change
        results.append(outputs)
    return results


def converge(case: Case, drives: Floats, outputs: Floats) -> Floats:
    """Relaxes the columns of `drives`, and drops each from the batch once it has settled."""
    results = np.zeros((drives.shape[1], len(case.read)), np.float32)
    running = np.arange(len(results))
    first, second = np.transpose(case.rivals)
    for _ in range(case.max_cycles):
        net = case.links @ outputs
        net += drives
        old, outputs = outputs, squash(net)
        done = (np.abs(outputs[first] - outputs[second]) > case.gap).all(axis=0)
        if done.any():
            done &= np.abs(outputs - old).max(axis=0) < case.tolerance
        if done.any():
            results[running[done]] = outputs[case.read][:, done].T
            running = running[~done]
            outputs, drives = outputs.compress(~done, axis=1), drives.compress(~done, axis=1)
        if not len(running):
            break
    return results


def jobs(case: Case) -> Jobs:
    drives, cycles = case.drives(), case.max_cycles
    if case.converges:
        shares = list(zip(*case.tiles(128), strict=True))
        yield "scipy CSR", lambda: np.concatenate([converge(case, *share) for share in shares])
    elif not case.is_dense:
        columns = aligned(drives.T)
        yield "scipy CSR", lambda: relax(case.links.dot, columns, cycles).T
    elif case.mode == "Learn":
        yield "numpy", partial(learn, case, case.matrix(), drives)
    elif case.mode == "Batch":
        weights = case.matrix()
        yield "numpy", partial(relax, lambda outputs: outputs @ weights, drives, cycles)
    else:
        weights = case.matrix()
        yield "numpy", lambda: [relax(weights.dot, drive, cycles) for drive in drives]
        yield "scipy ssymv", lambda: [relax_symmetric(weights.T, d, cycles) for d in drives]
