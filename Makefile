PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
QUICK := tests/cypher tests/kg/rules tests/resolver/analysis tests/resolver/formats/test_everyday.py \
	tests/resolver/formats/test_corpora.py tests/resolver/systems/test_entities.py
BIOME := npx --yes @biomejs/biome@2.6.12
DEMO_DB := $(VENV)/demo.lbug

.PHONY: demo test check lint format pins neo4j knowledge knowledge-en knowledge-de weights

demo: $(VENV)/installed
	$(BIN)/kg load --db $(DEMO_DB)
	$(BIN)/resolve examples/house.txt examples/haus.txt --db $(DEMO_DB)

test: $(VENV)/installed-dev
	$(BIN)/pytest -n 2

# For everyday work: no server, browser, encoder or other process.
check: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/pytest -n 2 -q -k 'not neo4j' $(QUICK)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIOME) ci

# Formats the Python, and the explorer's scripts and styles.
format: $(VENV)/installed-dev
	$(BIN)/ruff format .
	$(BIOME) check --write

# Adds new public names to tests/data/public.txt, and writes the references in docs and the
# output that the README and the tutorial show.
pins: $(VENV)/installed-dev
	PYTHONPATH=tests $(BIN)/python tests/bridgegraph/test_release.py
	PYTHONPATH=tests $(BIN)/python tests/bridgegraph/test_tutorial.py

neo4j:
	docker/neo4j/start.sh

# Rebuilds the bundled knowledge. docs/knowledge.md says what DATA must hold.
knowledge: knowledge-en knowledge-de
	$(BIN)/python -m kg.knowledge.sources.senses $(DATA)/de-wn-wikt.tab.xz

knowledge-en: $(VENV)/installed
	$(BIN)/kg build --lang en --from-scratch --nltk-data -o kg/knowledge/data/en $(DATA)/text-corpora/en-*

knowledge-de: $(VENV)/installed
	$(BIN)/kg build --lang de --from-scratch --nltk-data -o kg/knowledge/data/de \
		--translations $(DATA)/de-wn-wikt.tab.xz \
		$(addprefix --political-corpus ,$(sort $(wildcard $(DATA)/text-corpora/de-bundestag*))) \
		$(DATA)/text-corpora/de-klexikon* $(DATA)/text-corpora/de-wikipedia*

# Rebuild the files that hybrid ships with: all, or one, as in `make DATA=... hybrid-en-small`.
# prepositions-* read through the judge of their size.
# They need the extra `train`, and resume. docs/hybrid.md says what DATA must hold.
weights: hybrid-en hybrid-en-small hybrid-en-large hybrid-de hybrid-de-small hybrid-de-large \
	hybrid-de-multilingual prepositions-en prepositions-en-small prepositions-de prepositions-de-small

size = $(or $(word 2,$(subst -, ,$*)),base)

hybrid-%: $(VENV)/installed
	$(BIN)/python -m resolver.training.bundled $(DATA) --lang $(firstword $(subst -, ,$*)) \
		--size $(size) -o resolver/systems/weights/$@.safetensors

prepositions-%: $(VENV)/installed
	$(BIN)/python -m resolver.training.prepositions $(DATA) --lang $(firstword $(subst -, ,$*)) \
		--size $(size) -o resolver/systems/weights/$@.safetensors

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	touch $@ $(VENV)/installed
