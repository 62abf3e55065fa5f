# Every target sets up what it needs in .venv. Pass options with ARGS: make run ARGS="--port 9000"

VENV ?= .venv
BIN := $(VENV)/bin
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'
# The first Python that is recent enough, so that an old python3 does not hide a newer one beside it.
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python3.14 python3.15 python; do \
	$$name $(IS_RECENT) 2>/dev/null && echo $$name && exit; done; echo python3)
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
PYTEST := $(BIN)/python -m pytest --numprocesses 3 -rsfE

.PHONY: run test browser lint installs soak bench arena chaos requirements

run: $(VENV)/run.installed
	@exec $(BIN)/threerows serve $(ARGS)

test: $(VENV)/dev.installed
	$(PYTEST) --dist worksteal --ignore tests/web $(ARGS)

browser: $(VENV)/dev.installed
	$(PYTEST) --dist worksteal tests/web $(ARGS)

lint: $(VENV)/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

installs: $(VENV)/dev.installed
	$(BIN)/python -m pytest -rsfE -m slow tests/deploy/test_pythons.py tests/deploy/test_docker.py $(ARGS)

soak: $(VENV)/dev.installed
	$(PYTEST) -m slow --timeout 3600 $(ARGS)

bench: $(VENV)/dev.installed
	$(BIN)/python -m benchmarks.run $(ARGS)

arena: $(VENV)/dev.installed
	$(BIN)/python -m benchmarks.arena $(ARGS)

chaos: $(VENV)/dev.installed
	$(BIN)/python -m tests.chaos $(ARGS)

# After a change to the dependencies in pyproject.toml. Needs uv; ARGS=--upgrade moves the pins forward.
COMPILE := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
	--custom-compile-command "make requirements"
requirements:
	$(COMPILE) --extra dev --output-file requirements/dev.txt $(ARGS)
	$(COMPILE) --constraint requirements/dev.txt --output-file requirements/run.txt $(ARGS)

$(VENV)/%.installed: requirements/%.txt pyproject.toml | $(BIN)/pip
	@echo "Installing $< into $(VENV) ..."
	@$(PIP) install --requirement $<
	@$(PIP) install --no-deps --editable .
	@$(BIN)/python -m compileall -q domain services api clients/python clients/cli
	@touch $@

$(BIN)/pip:
	@$(PYTHON) $(IS_RECENT) 2>/dev/null || { \
		echo "Three Rows needs Python 3.11 or later; found $$($(PYTHON) --version 2>&1 | grep '^Python' || echo none)." \
			"Install it, or name it: make PYTHON=/path/to/python3.11" >&2; exit 1; }
	@$(PYTHON) -m venv $(VENV) >/dev/null || { \
		echo "Python could not make $(VENV). On Debian or Ubuntu: sudo apt install python3-venv" >&2; exit 1; }
