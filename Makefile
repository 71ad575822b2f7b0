PYTHON ?= python3
BIN := .venv/bin
# A file's tests stay together, so that its browser, app or cluster starts once.
PYTEST := $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile

.PHONY: run check test lint bench wheel real-bug docs browser runners

# Evaluate the keyless baseline on both suites, browser against full.
run: .venv/core
	rm -rf runs/quickstart runs/quickstart-incidents
	$(BIN)/cujbench run --agent rules --profile browser --profile full --out runs/quickstart
	$(BIN)/cujbench run --suite incidents --agent rules --profile browser --profile full --out runs/quickstart-incidents

# What to run before a commit.
check: lint
	$(PYTEST) -m 'not browser and not slow'

test: .venv/dev browser
	$(PYTEST)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/check_surface.py

# Print the tables of docs/performance.md. ONLY="serving calling" runs some benchmarks.
bench: .venv/dev
	$(BIN)/python -m benchmarks $(ONLY)

# Build the wheel into dist/, and try it in a new environment outside the checkout.
wheel: | $(BIN)/python
	rm -rf dist
	$(BIN)/python -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .
	$(BIN)/python .ci/check_install.py dist/*.whl

# Build one small real bug from PyPI, and check what comes of it.
real-bug: .venv/dev browser
	rm -rf runs/real-bug
	$(BIN)/cujbench real build datasette-csv-cut-short --out runs/real-bug
	$(BIN)/cujbench audit --corpus runs/real-bug
	$(BIN)/cujbench replay --check --corpus runs/real-bug

# Rewrite the parts of the docs that come from the code.
docs: .venv/dev
	$(BIN)/python docs/generate.py

# Use the Chromium that is there, or else install Playwright's.
browser: .venv/dev
	@$(BIN)/python -c 'import asyncio, cujbench.browser.chromium as b; asyncio.run(b.require_chromium())' 2>/dev/null \
		|| $(BIN)/playwright install chromium

# Playwright Test, for the tests of `record`. pytest-playwright is in the dev extra.
runners: | $(BIN)/python
	npm install --silent --no-package-lock --no-audit --no-fund --prefix .venv/runners @playwright/test

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cujbench needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/core
