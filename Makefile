PYTHON ?= python3
BIN := .venv/bin
# Two workers fill two cores already.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# On one line, and in words that even Python 2 can run.
NEW_ENOUGH := import platform, sys; sys.version_info >= (3, 11) or sys.exit("The course needs Python 3.11 or later, and %s is %s. %s" % (sys.executable, platform.python_version(), sys.argv[1]))
OTHER_PYTHON := name a newer one, as in: make lab PYTHON=python3.12

.PHONY: lab test quick hosts lint build site bench

lab: .venv/installed
	$(BIN)/course lab $(FOLDER)

# Confined kernels save no byte-code, so each would compile the package again.
test: .venv/installed-dev node_modules
	$(BIN)/python -m compileall -q course_lib
	$(ONE_THREAD) $(BIN)/python -m pytest -n 2 --dist loadgroup --no-loadscope-reorder

quick: .venv/installed-dev
	$(ONE_THREAD) $(BIN)/python -m pytest -n 2 --dist worksteal -m "not kernel" --ignore tests/browser

hosts: .venv/installed-dev node_modules
	HOSTS=1 $(BIN)/python -m pytest tests/hosts

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

build: .venv/installed
	$(BIN)/course build

site: .venv/installed
	$(BIN)/course export site --live

bench: .venv/installed-dev node_modules
	$(BIN)/python -m benchmarks $(ONLY)

node_modules: package-lock.json
	npm ci --silent
	touch $@

$(BIN)/python:
	@$(PYTHON) -c '$(NEW_ENOUGH)' 'Install or $(OTHER_PYTHON)'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@$(BIN)/python -c '$(NEW_ENOUGH)' 'Delete .venv, and $(OTHER_PYTHON)'
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	@$(BIN)/python -c '$(NEW_ENOUGH)' 'Delete .venv, and $(OTHER_PYTHON)'
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
