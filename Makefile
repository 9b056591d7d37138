PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint types

demo: $(INSTALLED)
	$(BIN)/ctxcap demo --out build/demo

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow the package-dir mapping, so it gets the installed layout as links.
types: $(INSTALLED)
	rm -rf build/types/ctxcap
	mkdir -p build/types/ctxcap
	ln -s "$(CURDIR)"/ctxcap/*.py build/types/ctxcap/
	for part in benchmark builders baselines leaderboard; do ln -s "$(CURDIR)/$$part" build/types/ctxcap/; done
	cd build/types && ../../$(BIN)/mypy --config-file ../../pyproject.toml -p ctxcap

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
