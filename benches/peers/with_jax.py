"""The cases in JAX, with each relaxation compiled as a whole and its arrays on the device."""

import jax
import jax.numpy as jnp
import numpy as np
from case import Case, Jobs
from jax import Array, lax
from jax.experimental.sparse import BCSR

# The cycles run, the outputs, which rows have settled, and their results.
Progress = tuple[int, Array, Array, Array]


def jobs(case: Case) -> Jobs:
    rate, decay, epsilon = case.rule
    cycles = case.max_cycles
    weights = jnp.asarray(case.matrix()) if case.is_dense else BCSR.from_scipy_sparse(case.links)

    @jax.jit
    def relax(weights: Array | BCSR, drive: Array) -> Array:
        def cycle(_: int, outputs: Array) -> Array:
            return jax.nn.sigmoid(weights @ outputs + drive)

        return lax.fori_loop(0, cycles, cycle, jnp.zeros_like(drive), unroll=case.is_dense)

    @jax.jit
    def present(weights: Array, drive: Array) -> tuple[Array, Array]:
        def cycle(_: int, state: tuple[Array, Array]) -> tuple[Array, Array]:
            weights, old = state
            new = jax.nn.sigmoid(weights @ old + drive)
            speed = jnp.abs(new - old)
            change = rate * jnp.outer(new, new) - decay * jnp.abs(new[:, None] - new)
            change *= jnp.where(speed[:, None] + speed < epsilon, 1.0, 0.001)
            return weights + jnp.where(jnp.eye(case.units, dtype=bool), 0, change), new

        return lax.fori_loop(0, cycles, cycle, (weights, jnp.zeros_like(drive)))

    @jax.jit
    def converge(weights: Array | BCSR, drive: Array, outputs: Array) -> Array:
        first, second = np.transpose(case.rivals)

        def cycle(state: Progress) -> Progress:
            count, old, done, results = state
            new = jax.nn.sigmoid(weights @ old + drive)
            still = jnp.abs(new - old).max(axis=0) < case.tolerance
            decided = (jnp.abs(new[first] - new[second]) > case.gap).all(axis=0)
            return count + 1, new, done | still & decided, jnp.where(done, results, new[case.read])

        start = 0, outputs, jnp.zeros(drive.shape[1], bool), outputs[case.read]
        return lax.while_loop(lambda s: (s[0] < cycles) & ~s[2].all(), cycle, start)[3].T

    def learn(drives: list[Array]) -> list[Array]:
        learned, results = weights, []
        for drive in drives:
            learned, outputs = present(learned, drive)
            results.append(outputs)
        return jax.block_until_ready(results)

    drives = case.drives()
    if case.converges:
        shares = jax.device_put(list(zip(*case.tiles(128), strict=True)))
        yield "JAX", lambda: np.concatenate([converge(weights, *share) for share in shares])
    elif case.mode == "Batch":
        columns = jnp.asarray(drives.T)
        yield "JAX", lambda: np.asarray(relax(weights, columns)).T
    else:
        rows = [jnp.asarray(drive) for drive in drives]
        if case.mode == "Learn":
            yield "JAX", lambda: learn(rows)
        else:
            yield "JAX", lambda: jax.block_until_ready([relax(weights, row) for row in rows])
