set positional-arguments

# Name the recipes
_default:
    @just --list

# Run every experiment of both papers; takes the flags of `chunklab reproduce`
reproduce *flags:
    cargo run --release --locked -- reproduce "$@"

# Run the tests
test:
    cargo test --workspace --locked

# Check the format, the lints and the API docs
lint:
    cargo fmt --check
    cargo clippy --all-targets -- -D warnings
    RUSTDOCFLAGS="-D warnings" cargo doc --workspace --no-deps

# Check the Python scripts; needs the tools of .ci/requirements.txt
lint-python:
    ruff check .
    ruff format --check .
    mypy benches scripts

# Open the report and the other pages in Chromium; needs the tools of .ci/requirements.txt
browser-test:
    cargo build --release --locked
    CHUNKLAB="${CARGO_TARGET_DIR:-target}/release/chunklab" pytest --quiet experiments/tests/browser

# Run the criterion benchmarks, or those whose names contain a filter
bench *filter:
    cargo bench --locked -p benches -- "$@"

# Time the core against numpy, scipy, JAX and numba, on all cases or those named; needs Python 3.11
peers *cases:
    python3 -m venv target/peers-venv
    target/peers-venv/bin/pip install --quiet --disable-pip-version-check --requirement benches/peers/requirements.txt
    target/peers-venv/bin/python benches/peers/run.py --out target/peers.json "$@"

# Fuzz `theory`, `rules` or `models`; needs cargo-fuzz
fuzz target seconds="600":
    mkdir -p target/fuzz/{{ target }}
    cargo fuzz run --fuzz-dir .ci/fuzz --target-dir target/fuzz --sanitizer none {{ target }} \
        target/fuzz/{{ target }} examples experiments/configs experiments/tests/fixtures -- \
        -max_total_time={{ seconds }} -timeout=20 -rss_limit_mb=2048 -artifact_prefix=target/fuzz/

# Check random cascades against foma and time them against flookup; needs both, and Python 3.11
foma *flags:
    cargo build --release --locked
    python3 -B benches/foma/compare.py --chunklab "${CARGO_TARGET_DIR:-target}/release/chunklab" "$@"

# Time every command on a small, a large and a ten times larger input; needs Python 3.11 and GNU time
commands *flags:
    cargo build --release --locked
    python3 benches/commands.py --chunklab "${CARGO_TARGET_DIR:-target}/release/chunklab" "$@"
