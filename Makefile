# Thin calls of the `genopheno` command. Each sets up first if need be.
.PHONY: figures redraw verify report book test test-browser lint lab bench bench-calls champions binder setup

PYTHON ?= python3
# Operon and scikit-bio, which only `make bench` runs, have no build for Python 3.15.
PYTHON_FOR_PEERS ?= python3.14
OPTIONS = $(ONLY) $(if $(PROFILE),--profile $(PROFILE))
FORMATS = $(foreach format,$(FORMAT),--format $(format))
THREADS = $(if $(WORKERS),--workers $(WORKERS))
export PYTHONPATH := $(CURDIR)/lib

# An active conda environment that has the pinned versions is used as it is.
HAS_PINS = python -m pip install --dry-run --no-index -r requirements.txt >/dev/null 2>&1 && echo yes
ifeq ($(if $(CONDA_PREFIX),$(shell $(HAS_PINS))),yes)
BIN =
else
BIN = .venv/bin/
READY = .venv/ready
endif
RUN = $(BIN)python -m
INSTALL = $(RUN) pip install --quiet --disable-pip-version-check -c requirements.txt -r

figures: $(READY)
	@$(RUN) genopheno figures $(OPTIONS) $(FORMATS) $(THREADS) $(if $(SCHEDULER),--scheduler $(SCHEDULER)) $(if $(FRESH),--fresh)

redraw: $(READY)
	@$(RUN) genopheno redraw $(OPTIONS) $(FORMATS)

verify: $(READY)
	@$(RUN) genopheno verify $(OPTIONS) $(THREADS)

report: $(READY)
	@$(RUN) genopheno report

book: $(READY)
	$(INSTALL) book/requirements.txt
	@$(RUN) book $(ONLY)

test: $(READY)
	$(RUN) pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

test-browser: book
	$(INSTALL) tests/browser/requirements.txt
	$(RUN) pytest -q tests/browser/test_*.py

lint: $(READY)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(BIN)lint-imports --no-cache

# Lab's root is the repository's, as on Binder, so that it can reach the manual and the results.
lab: $(READY)
	$(RUN) jupyterlab --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks/start.ipynb $(SETTINGS)

# The README's speeds are rewritten even if a target is missed.
bench: $(READY) .venv-peers/ready
	$(RUN) benchmarks $(ONLY); status=$$?; $(RUN) genopheno report && exit $$status

bench-calls: $(READY)
	$(firstword $(RUN)) benchmarks/calls.py
	$(firstword $(RUN)) benchmarks/processors.py

champions: $(READY)
	$(RUN) notebooks.champions $(SETTINGS)

binder: $(READY)
	@$(RUN) genopheno binder $(REPO)

setup: $(READY)

.venv/ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("Python 3.15 or later is needed: try make PYTHON=python3.15")'
	@echo "Setting up .venv, which takes a minute or two"
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	@touch $@

# Without dependencies, since hal-cgp asks for a numpy too old to build.
.venv-peers/ready: benchmarks/peers/requirements.txt
	$(PYTHON_FOR_PEERS) -m venv .venv-peers
	.venv-peers/bin/python -m pip install --quiet --disable-pip-version-check --no-deps -r $<
	@touch $@
