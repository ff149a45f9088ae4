# Every target sets up what it needs in .venv.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
EMSCRIPTEN ?= build/emscripten
PREFIX ?= /usr/local
TEST_ON = PYTHON=$(abspath $(BIN))/python .ci/test-on
SPHINX = $(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --doctree-dir build/doctrees docs
SOURCES = setup.py $(shell find ur -name '*.pyx' -o -name '*.pxd' -o -name '*.pxi' -o -name '*.h')

# cython-lint looks for its helper on the path.
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: docs js libur install-libur test-engine test-engine-all site test-site test-site-all
.PHONY: run build dev test test-firefox test-windows test-arm test-pythons lint bench wheel-test debug-test clean

run: build
	$(BIN)/ur depths

build: $(VENV)/.built

dev: build $(VENV)/.dev

test: dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile -p no:benchmark

docs: build $(VENV)/.docs
	rm -rf dist/docs
	$(SPHINX) dist/docs

# VARIANTS="quick finkel,dice=d6" builds in the nets of those in place of the presets'.
js: build $(VENV)/.cython $(EMSCRIPTEN)/bin/emcc
	$(BIN)/python ports/engine/build.py js --emscripten $(EMSCRIPTEN) $(VARIANTS)

libur: build $(VENV)/.cython
	$(BIN)/python ports/engine/build.py libur $(VARIANTS)

# It installs what `make libur` last built, so that it compiles nothing as root, or with other settings.
install-libur:
	@test -d dist/libur || $(MAKE) libur
	mkdir -p "$(DESTDIR)$(PREFIX)"
	rm -f "$(DESTDIR)$(PREFIX)"/lib/libur.*
	cp -RP dist/libur/include dist/libur/lib "$(DESTDIR)$(PREFIX)"
	sed 's|^prefix=.*|prefix=$(PREFIX)|' dist/libur/lib/pkgconfig/ur.pc > "$(DESTDIR)$(PREFIX)/lib/pkgconfig/ur.pc"

test-engine: dev js libur node_modules/.package-lock.json
	$(BIN)/python -m pytest -p no:benchmark ports/engine/tests -m "not slow"

test-engine-all: test-engine
	.ci/debian gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
	$(BIN)/python -m pytest -p no:benchmark ports/engine/tests -m slow

site: build $(VENV)/.docs $(EMSCRIPTEN)/bin/emcc
	rm -rf build/site/manual
	$(SPHINX) build/site/manual --tag site
	PATH="$(abspath $(EMSCRIPTEN))/bin:$$PATH" $(MAKE) --no-print-directory --file ports/site/Makefile \
		--jobs $$(getconf _NPROCESSORS_ONLN) EMSCRIPTEN=$(EMSCRIPTEN)

test-site: dev site
	UR_TEST_SITE=dist/site $(BIN)/python -m pytest -p no:benchmark tests/web/test_site.py

test-site-all: test-site
	UR_TEST_SITE=dist/site $(BIN)/python -m pytest -p no:benchmark tests/web -k test_browser_

test-firefox: dev $(VENV)/playwright-1.64.1
	UR_TEST_BROWSER=firefox PYTHONPATH=$(abspath $(lastword $^)) \
		$(BIN)/python -m pytest -p no:benchmark tests/*/test_browser_*.py

test-windows: dev
	$(TEST_ON) windows
	$(TEST_ON) msvc

test-arm: dev
	$(TEST_ON) arm

test-pythons: dev
	$(TEST_ON) newest
	$(TEST_ON) oldest

lint: dev node_modules/.package-lock.json
	npm run --silent lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter %.pyx %.pxd %.pxi,$(SOURCES)) ports/engine/*.pyx ports/engine/*.pxi
	$(BIN)/lint-imports --no-cache
	$(BIN)/python .ci/layers.py
	$(BIN)/mypy
	$(BIN)/mypy ports/site
	$(BIN)/mypy ports/engine/build.py
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows
	$(BIN)/stubtest --mypy-config-file pyproject.toml --ignore-missing-stub --ignore-disjoint-bases \
		--allowlist .ci/stubtest-allowlist.txt $(subst /,.,$(basename $(shell find ur -name '*.pyi')))

bench: dev
	$(BIN)/python -m pytest benchmarks

wheel-test: dev
	PYTHON=$(abspath $(BIN))/python .ci/wheel-test

debug-test: dev
	PYTHON=$(abspath $(BIN))/python .ci/debug-test

clean:
	rm -rf $(VENV) build dist node_modules *.egg-info
	find ur -name '*.so' -delete

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

# Playwright 1.65.3 and 1.66 open every window with a command that Firefox 153 ESR does not know.
$(VENV)/playwright-%: | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --no-compile --target $@ playwright==$*

# Pyodide 0.29 needs exactly this Emscripten, and the headers of this Python.
$(EMSCRIPTEN)/bin/emcc:
	@command -v micromamba >/dev/null || { echo "This needs micromamba, to fetch Emscripten." >&2; exit 1; }
	micromamba create --quiet --yes --override-channels --channel conda-forge --prefix $(abspath $(EMSCRIPTEN)) \
		emscripten=4.0.9 python=3.13

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.built: pyproject.toml $(SOURCES) | $(BIN)/python
	@echo "Compiling, which takes a minute or two."
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --no-compile --editable .
	touch $@

$(VENV)/.cython: | $(BIN)/python
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --no-compile "Cython>=3.1"
	touch $@

# An extra by its list, since installing `.[dev]` would compile the core a second time.
$(VENV)/.dev $(VENV)/.docs: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python .ci/requirements.py $* > $@.txt
	$(BIN)/python -m pip install --disable-pip-version-check --quiet --no-compile --requirement $@.txt
	touch $@
