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
