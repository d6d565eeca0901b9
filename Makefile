PYTHON ?= python3
BIN := .venv/bin
# Flags for `storygraph demo`, such as DEMO="--model openai:gpt-6-luna".
DEMO ?= --model local

.PHONY: install test lint demo neo4j

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[local,dev]"
	mkdir -p .venv/typed
	ln -sfn ../.. .venv/typed/storygraph
	touch $@

test: install
	$(BIN)/pytest

# mypy and import-linter find the four source folders as one package through the link in .venv/typed.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	cd .venv/typed && ../bin/mypy --config-file ../../pyproject.toml -p storygraph.schema -p storygraph.engine -p storygraph.cli
	PYTHONPATH=.venv/typed $(BIN)/lint-imports

demo: install
	$(BIN)/storygraph demo $(DEMO)

neo4j: install
	@exec $(BIN)/python neo4j-server/serve.py
