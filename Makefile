# Each target does its own set-up, so any of them works on a fresh clone.
PYTHON ?= python3
# Empty, torch comes from wherever uv is set to look.
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
BIN := .venv/bin
UV := .uv/bin/uv
PIP := $(UV) pip install --quiet --python .venv --constraint constraints.txt
INSTALL := $(PIP) --editable

.PHONY: run test lint benchmarks pins browser kernels

run: .venv/run.stamp
	$(BIN)/bellmap serve $(ARGS)

test: browser
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

benchmarks: browser
	$(BIN)/python -m benchmarks $(ARGS)

# This alone needs Node.
lint: .venv/dev.stamp node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright
	npx biome ci
	npx tsc

# Moves every pin to the newest release that pyproject.toml allows.
pins: $(UV)
	$(UV) pip compile pyproject.toml --extra dev --universal --python-version 3.14 --upgrade \
		--no-header --no-annotate --quiet --output-file constraints.txt

# The tests would compile them too. As a target, this can run beside others.
kernels: .venv/dev.stamp
	$(BIN)/python tests/kernels.py

# The Chromium on PATH, or else Playwright's, or else Debian's.
browser: .venv/dev.stamp
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| (apt-get update -qq && apt-get install -y -qq chromium fonts-dejavu-core)

$(UV):
	$(PYTHON) -m venv .uv
	.uv/bin/python -m pip install --quiet uv

# uv finds the Python that .python-version names, or else fetches it. ale-py has no build for 3.15.
.venv/pyvenv.cfg: .python-version | $(UV)
	$(UV) venv --quiet --clear .venv

# On Linux, PyPI's torch comes with gigabytes of CUDA, so the CPU build is tried first.
.venv/torch.stamp: constraints.txt .venv/pyvenv.cfg
	@[ "$$(uname)" != Linux ] || [ -z "$(TORCH_INDEX)" ] \
		|| $(PIP) --no-deps --default-index $(TORCH_INDEX) torch || true
	@touch $@

.venv/run.stamp: pyproject.toml .venv/torch.stamp
	@echo "Installing bellmap's libraries into .venv"
	$(INSTALL) .
	@touch $@

.venv/dev.stamp: pyproject.toml .venv/torch.stamp
	$(INSTALL) '.[dev]'
	@touch $@ .venv/run.stamp

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
