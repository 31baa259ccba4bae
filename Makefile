# `make` builds ./candor for this machine. docs/contribute.md describes the targets.

EXE ?= candor
CARGO ?= cargo
PYTHON ?= python3
PREFIX ?= $(HOME)/.local
FEATURES ?=
# A network to embed in place of the committed one; src/core/build.rs reads it.
export EVALFILE

SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
BINARY := $(if $(findstring /,$(EXE)),,./)$(EXE:.exe=)$(SUFFIX)
# Its own directory, so that switching between native and portable builds recompiles nothing.
NATIVE := target/native
PORTABLE := target/release
WASM := wasm32-unknown-unknown
BUILD_NATIVE := RUSTFLAGS="-C target-cpu=native $(RUSTFLAGS)" \
	$(CARGO) build --release --locked --target-dir "$(NATIVE)" --features "$(FEATURES)"
CLIPPY := $(CARGO) clippy --locked

# The targets that run the engine build it first, unless ENGINE names another build.
BUILT := $(if $(ENGINE),,build)
CANDOR := $(or $(ENGINE),$(BINARY))
SHARE := $(DESTDIR)$(PREFIX)/share

.PHONY: build test lint perft bench budget ordering score mates match levels gauntlet sprt soak ratings tablebases endings
.PHONY: marks leaders outcomes teacher
.PHONY: spsa pgo fuzz network install dist site wheel contract

build:
	$(BUILD_NATIVE)
	@# Copying over a running program fails.
	@rm -f "$(BINARY)"
	cp "$(NATIVE)/release/candor$(SUFFIX)" "$(BINARY)"

pgo:
	bash bench/pgo.sh "$(BINARY)" -Ctarget-cpu=native

# These features only add, so one build tests it all. The tablebase tests count as ignored unless CANDOR_SYZYGY names their files.
test:
	$(CARGO) test --locked --features training,tune -- $(if $(CANDOR_SYZYGY),--include-ignored --skip on_a_million)

lint:
	$(CARGO) fmt --all --check
	$(CLIPPY) --workspace --all-targets --all-features -- -D warnings
	$(CLIPPY) --package candor -- -D warnings
	$(CLIPPY) --package candor --no-default-features -- -D warnings
	$(CLIPPY) --package candor-wasm --target $(WASM) -- -D warnings
	$(CLIPPY) --package candor-wasm --target $(WASM) --features engine -- -D warnings
	ruff check .
	ruff format --check .
	mypy

contract: $(BUILT)
	$(PYTHON) tests/uci/check.py "$(CANDOR)" tests/uci/cases.toml

site:
	node src/wasm/build.js

wheel:
	$(PYTHON) -m pip wheel --no-deps --wheel-dir target/wheels .

perft: $(BUILT)
	"$(CANDOR)" perft --suite perft/suite.epd

bench: $(BUILT)
	$(BUILD_NATIVE) --examples
	$(PYTHON) bench/speed.py "$(CANDOR)" $(NATIVE)/release/examples/shakmaty_perft
	$(PYTHON) bench/interfaces.py "$(CANDOR)" $(NATIVE)/release/examples/library

budget ordering score soak ratings tablebases endings marks leaders outcomes: $(BUILT)
	$(PYTHON) bench/$@.py "$(CANDOR)"

mates: $(BUILT)
	$(PYTHON) bench/mates.py "$(SUITE)" "$(CANDOR)" "$(or $(OPPONENT),stockfish)"

match levels gauntlet sprt: $(BUILT)
	$(PYTHON) bench/matches.py $@ "$(CANDOR)"

spsa:
	$(if $(ENGINE),,$(MAKE) build EXE=target/candor-tune FEATURES=tune)
	$(PYTHON) bench/spsa.py "$(or $(ENGINE),target/candor-tune$(SUFFIX))"

teacher:
	$(if $(ENGINE),,$(MAKE) build EXE=target/candor-training FEATURES=training)
	$(PYTHON) bench/teacher.py "$(or $(ENGINE),target/candor-training$(SUFFIX))"

network fuzz:
	bash bench/$@.sh

install: $(BUILT)
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(SHARE)/man/man1" "$(SHARE)/bash-completion/completions" \
		"$(SHARE)/zsh/site-functions" "$(SHARE)/fish/vendor_completions.d"
	install -m 755 "$(CANDOR)" "$(DESTDIR)$(PREFIX)/bin/candor$(SUFFIX)"
	"$(CANDOR)" man "$(SHARE)/man/man1"
	"$(CANDOR)" completions bash > "$(SHARE)/bash-completion/completions/candor"
	"$(CANDOR)" completions zsh > "$(SHARE)/zsh/site-functions/_candor"
	"$(CANDOR)" completions fish > "$(SHARE)/fish/vendor_completions.d/candor.fish"

dist:
	$(if $(ENGINE),,$(CARGO) build --release --locked)
	bash .ci/archive "$(or $(ENGINE),$(PORTABLE)/candor$(SUFFIX))"
