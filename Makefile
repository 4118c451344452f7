# uv makes .venv with the Python that .python-version names, and downloads that Python if need be.
# Where uv is missing, any Python installs it into .uv.
PYTHON ?= python3
UV := $(shell command -v uv >/dev/null && echo uv || echo .uv/bin/uv)
GET_UV := $(filter .uv/%,$(UV))
BIN := .venv/bin

.PHONY: run test lint bench pins

run: .venv/installed
	$(BIN)/knn-dashboard $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest -n 3 --dist loadfile $(ARGS)

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo --no-cache
	npm run --silent lint

bench: .venv/installed-dev .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

# After a change of dependencies. With ARGS=--upgrade, every pin moves to the latest release.
pins: | $(GET_UV)
	echo "-e ." | $(UV) pip compile - --universal --python-version $$(cat .python-version) --quiet \
		--no-annotate --custom-compile-command "make pins" --output-file requirements.txt $(ARGS)

# From another folder, since pyenv's python3 would refuse a .python-version that it lacks.
.uv/bin/uv:
	cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	.uv/bin/python -m pip install --quiet uv

.venv/pyvenv.cfg: .python-version | $(GET_UV)
	$(UV) venv --clear .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml requirements.txt | $(GET_UV)
	$(UV) pip install --python .venv --compile-bytecode -r requirements.txt
	touch $@

.venv/installed-%: .venv/installed | $(GET_UV)
	$(UV) pip install --python .venv -r requirements.txt -e ".[$*]"
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
