PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed

.PHONY: demo test quick lint types reference

demo: $(INSTALLED)
	$(BIN)/ctxcap demo --out build/demo

test: $(INSTALLED)
	$(BIN)/pytest

# The tests that download nothing and take little time.
quick: $(INSTALLED)
	$(BIN)/pytest -m "not slow"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow the package-dir mapping, so it gets the installed layout as links.
types: $(INSTALLED)
	rm -rf build/types/ctxcap
	mkdir -p build/types/ctxcap
	ln -s "$(CURDIR)"/ctxcap/*.py build/types/ctxcap/
	for part in benchmark builders baselines leaderboard; do ln -s "$(CURDIR)/$$part" build/types/ctxcap/; done
	ln -sfn "$(CURDIR)/scripts/train_extractor" build/types/train_extractor
	cd build/types && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p ctxcap -p train_extractor

reference: $(INSTALLED)
	$(BIN)/python docs/write_reference.py

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q ctxcap benchmark builders baselines leaderboard
	touch $@
