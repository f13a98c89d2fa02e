# Each target sets up what it needs in .venv.
PYTHON ?= python3
BIN := .venv/bin
SIGN ?= leo
RUN := runs/demo-$(SIGN)-$(shell date +%Y%m%d-%H%M%S)
DEMO_MATCHES := --against greedy,search:3 --games 200 --no-reference

.PHONY: demo test quick lint wheel floors integrations pretrained champion champion-clash champion-astrocards

demo: .venv/train.installed
	$(BIN)/zodiac train --config training/demo.toml --sign $(SIGN) --out $(RUN)
	$(BIN)/zodiac evaluate clash $(RUN) $(DEMO_MATCHES)
	$(BIN)/zodiac evaluate clash $(RUN)+mcts:256 $(DEMO_MATCHES)

test: .venv/dev.installed
	$(MAKE) --jobs 2 lint wheel
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q -rs -n auto --maxprocesses 4

quick: .venv/dev.installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q -m "not slow" -n auto --maxprocesses 4

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

wheel: .venv/dev.installed
	$(BIN)/python scripts/check_wheel.py

# The env tests, with the oldest Gymnasium and PettingZoo that pyproject.toml allows.
FLOORS = $(shell sed -nE 's/.*"(gymnasium|pettingzoo)>=([0-9.]+)".*/\1==\2/p' pyproject.toml)
floors: .venv/dev.installed
	rm -rf .venv/floors
	$(BIN)/python -m pip install --quiet --no-deps --target .venv/floors $(FLOORS)
	PYTHONPATH=$(abspath .venv/floors) OMP_NUM_THREADS=1 $(BIN)/python -m pytest -q tests/envs

integrations:
	$(PYTHON) scripts/integrations.py

.venv/train.installed: EXTRAS = train
.venv/dev.installed: EXTRAS = train,render,cluster,onnx,data,openspiel,web,jax,dev
.venv/%.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[$(EXTRAS)]"
	touch $@

# Trains the policies that ship as `pretrained`, and puts them in the package.
WEIGHTS := zodiac_env/agents/weights
SHIP := $(BIN)/python scripts/ship_policy.py
pretrained: .venv/train.installed
	$(BIN)/zodiac train --config training/league.toml --out runs/pretrained-clash
	$(BIN)/zodiac train --config training/astrocards.toml --out runs/pretrained-astrocards
	cp runs/pretrained-clash/policies/*.npz $(WEIGHTS)/clash
	rm $(WEIGHTS)/clash/any.npz
	cp runs/pretrained-astrocards/policies/any.npz $(WEIGHTS)/astrocards
	$(SHIP) $(WEIGHTS)/*/*.npz

# Trains the policies that ship as `champion`. After an interruption it goes on where it was.
champion: champion-clash champion-astrocards
train = $(BIN)/zodiac train --config training/$1.toml --out runs/$1 $(if $(wildcard runs/$1),--resume)
champion-clash champion-astrocards: champion-%: .venv/train.installed
	$(call train,$@)
	$(call train,$@-2)
	cp runs/$@-2/policies/any.npz zodiac_env/agents/champions/$*.npz
	$(SHIP) zodiac_env/agents/champions/$*.npz
