"""Times a cycle of 32 units in PsyNeuLink, interpreted and compiled.

It is no part of `just peers`, because PsyNeuLink is a large install: `pip install psyneulink`.
"""

import time

import numpy as np
import psyneulink as pnl

UNITS = 32
# Each run has a fixed cost of its own, which a long run spreads thin.
RUNS = [("Python", 20), ("LLVMRun", 20), ("LLVMRun", 2000)]

random = np.random.default_rng(1)
upper = np.triu(random.normal(0, 1.5 / UNITS**0.5, (UNITS, UNITS)), 1)
weights, drive = upper + upper.T, random.uniform(-1, 1, UNITS)
fixed_point = np.zeros(UNITS)
for _ in range(200):
    fixed_point = 1 / (1 + np.exp(-(weights @ fixed_point + drive)))

for mode, cycles in RUNS:
    layer = pnl.RecurrentTransferMechanism(
        input_shapes=UNITS, matrix=weights, function=pnl.Logistic
    )
    composition = pnl.Composition(layer)
    times = []
    for _ in range(6):
        start = time.process_time_ns()
        outputs = composition.run(
            {layer: [drive]}, num_trials=cycles, execution_mode=pnl.ExecutionMode[mode]
        )
        times.append(time.process_time_ns() - start)
    np.testing.assert_allclose(np.ravel(outputs), fixed_point, atol=1e-5)
    print(f"{mode}, {cycles} cycles a run: {min(times) / cycles:,.0f} ns a cycle")
