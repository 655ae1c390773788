"""Times netcore and its peers in turn on the same networks, one thread each: `just peers`."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# The libraries read these as they load. Either of the first two would override OpenBLAS's tuning.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", JAX_CPU_ENABLE_ASYNC_DISPATCH="0")
os.environ.update(JAX_PLATFORMS="cpu", XLA_FLAGS="--xla_cpu_multi_thread_eigen=false")

import numba_dense
import numba_sparse
import numpy as np
import with_jax
import with_numpy
from case import Case, Job

CASES = [
    "dense-32x1",
    "dense-32x1024",
    "dense-256x1",
    "dense-256x256",
    "dense-1024x1",
    "learn-32",
    "learn-256",
    "sparse-100000x64",
    "theory-320",
    "theory-4096",
]

# Rounding differs between the implementations, and now and then tips equation 4's gate.
AGREEMENT = {"Single": 1e-5, "Batch": 1e-5, "Learn": 2e-3}
SECONDS_A_CASE = 4
LEAST_ROUNDS = 3
SAMPLE_NS = 2_000_000
# A peer that is this many times slower than another in the first round is not timed again.
HOPELESS = 3


def build() -> str:
    """Builds our side, and returns the path of its executable."""
    command = ["cargo", "bench", "-p", "benches", "--bench", "peers", "--no-run"]
    command.append("--message-format=json-render-diagnostics")
    messages = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return str(next(filter(None, (json.loads(line).get("executable") for line in messages))))


def sample(job: Job) -> float:
    """The least CPU nanoseconds of a few runs."""
    times: list[int] = []
    while sum(times) < SAMPLE_NS:
        start = time.process_time_ns()
        job()
        times.append(time.process_time_ns() - start)
    return min(times)


def agreeing_peers(name: str, case: Case) -> dict[str, Job]:
    with_numba = numba_dense if case.is_dense else numba_sparse
    peers = dict([*with_numpy.jobs(case), *with_jax.jobs(case), *with_numba.jobs(case)])
    for peer, job in peers.items():
        error = np.abs(np.asarray(job()) - case.our_outputs).max()
        if not error <= AGREEMENT[case.mode]:
            sys.exit(f"{name}: the outputs of {peer} differ from ours by {error:.2g}")
    return peers


def compare(executable: str, name: str) -> dict[str, Any]:
    """Runs one case, prints its lines of the table, and returns its entry of peers.json."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(
            [executable, name, folder], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as ours,
    ):

        def ask(request: bytes) -> dict[str, Any]:
            assert ours.stdin and ours.stdout
            ours.stdin.write(request)
            return dict(json.loads(ours.stdout.readline()))

        case = Case.load(Path(folder), ask(b""))
        peers = agreeing_peers(name, case)
        times: dict[str, float] = dict.fromkeys(peers, np.inf)
        our_times: list[float] = []
        roofs, deadline = [], time.monotonic() + SECONDS_A_CASE
        while len(our_times) < LEAST_ROUNDS or time.monotonic() < deadline:
            roofs.append(ask(b"roofline\n"))
            our_times.append(ask(b"ours\n")["ns"])
            times |= {peer: min(times[peer], sample(job)) for peer, job in peers.items()}
            peers = {
                p: job for p, job in peers.items() if times[p] < HOPELESS * min(times.values())
            }

    cycles = int(case.our_cycles.sum())
    (peer, peer_ns), *others = sorted(
        ((p, t / cycles) for p, t in times.items()), key=lambda p: p[1]
    )
    ours_ns, roof = min(our_times) / cycles, min(roofs, key=lambda roof: roof["ns"])
    print(
        f"{name:<17}{ours_ns:>11,.1f}{peer_ns:>13,.1f}{peer_ns / ours_ns:>7.2f}×"
        f"{roof['ns']:>11,.1f}{roof['ns'] / ours_ns:>6.0%}{roof['gflops']:>9.0f}{roof['gbps']:>6.0f}  {peer}"
    )
    print("    also: " + "; ".join(f"{other} {ns:,.0f}" for other, ns in others), flush=True)
    return {
        "case": name,
        "ours_ns": ours_ns,
        "peer": peer,
        "peer_ns": peer_ns,
        "ratio": peer_ns / ours_ns,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(CASES)}; default: all")
    parser.add_argument("--out", type=Path, required=True, help="where to write the JSON")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"there is no case {min(unknown)}; choose from {', '.join(CASES)}")
    executable = build()
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("CPU nanoseconds for one cycle of one row. The roofline recomputes every unit.")
    print(
        "case                    ours    best peer   ratio   roofline  of it  GFLOP/s  GB/s  peer"
    )
    results = [compare(executable, name) for name in arguments.cases or CASES]
    arguments.out.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
