# Each target installs what it needs. Only Python 3.14 or newer and make are required.
PYTHON ?= python3
PORT ?= 8080

BIN := .venv/bin
GALAXY := .venv-galaxy/bin
UV := .venv-uv/bin/uv
INSTALL = $(UV) pip install --quiet --python $(@D)
SERVER_TESTS := $(GALAXY)/pytest tests/galaxy/server
SERVER := .venv-galaxy/installed .venv-tools/installed

# Or every start of Galaxy would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test install-test galaxy galaxy-test galaxy-test-conda galaxy-time archive \
	publish benchmark evaluation forms test-data pictures

demo: .venv/installed
	$(BIN)/biosift example --out demo/study
	$(BIN)/biosift select biosigner demo/study --response class --out demo/results

test: .venv/developing .venv-galaxy/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --python-executable $(GALAXY)/python --follow-imports silent \
		--cache-dir .mypy_cache/scripts scripts
	$(BIN)/lint-imports
# This linter does not follow the links in tools/. galaxy-test runs it on the archive.
	$(GALAXY)/planemo lint --report_level warn --skip RequiredFilesExist tools/biosift_*.xml
	$(GALAXY)/pytest tests/galaxy/static
	$(BIN)/pytest -n 2

# The main job from a wheel and from a git URL, each in a clean environment outside the checkout.
install-test: $(UV)
	set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; uv=$(CURDIR)/$(UV); \
	$$uv build --quiet --out-dir $$work; cd $$work; \
	for source in $$work/*.whl git+file://$(CURDIR); do \
		$$uv venv --quiet --clear --python $(PYTHON) env; \
		$$uv pip install --quiet --python env $$source; \
		env/bin/biosift example --out study; \
		env/bin/biosift select biosigner study --response class --folds 0 --out results; \
		grep -q plsda results/signature.tsv; rm -r results; \
	done

galaxy: $(SERVER)
	$(GALAXY)/python -m scripts.serve --port $(PORT)

galaxy-test: $(SERVER)
	$(SERVER_TESTS)

# Needs micromamba on the PATH.
galaxy-test-conda: .venv-galaxy/installed
	$(SERVER_TESTS) --conda -k "test_tool or conda"

# For example: make galaxy-time STUDY=demo/study TIMING="--tool biosift_panel --slots 2"
galaxy-time: $(SERVER)
	@$(GALAXY)/python -m scripts.time_job $(STUDY) $(TIMING)

archive: .venv-galaxy/installed
	$(GALAXY)/python -m scripts.archive

# For example: make publish OWNER=account AUTHORS="Full Name @handle; Other Name @handle ORCID"
publish: .venv-galaxy/installed
	$(GALAXY)/python -m scripts.publish --owner "$$OWNER" --authors "$$AUTHORS" \
		--revision "$$REVISION" --url "$$URL"

benchmark: .venv/developing
	$(BIN)/python -m benchmarks.speed

evaluation: .venv/developing
	$(BIN)/python -m benchmarks.evaluation

# After a change to an option, a form or a workflow's source. It starts no server.
forms: .venv/installed .venv-galaxy/installed
	$(BIN)/python -m scripts.make_stub
	$(BIN)/python -m scripts.make_macros
	$(GALAXY)/python -m scripts.make_labels
	$(GALAXY)/python -m scripts.make_workflows

test-data: .venv/developing
	$(BIN)/python -m scripts.make_test_data

pictures: .venv/installed $(SERVER)
	$(BIN)/python -m scripts.make_help_pictures
	$(GALAXY)/python -m scripts.make_screenshots

$(UV):
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv

%/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet --python $(PYTHON) $*

# Galaxy pins libraries that have no build for a newer Python than that of .python-version.
.venv-galaxy/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet $(@D)

.PRECIOUS: %/pyvenv.cfg

.venv/installed: pyproject.toml requirements.txt | .venv/pyvenv.cfg $(UV)
	$(INSTALL) --editable .
	@touch $@

.venv/developing: .venv/installed
	$(INSTALL) --editable '.[dev]'
	@touch $@

# Galaxy pins numpy, so its jobs get an environment of their own, without biosift itself.
.venv-tools/installed: requirements.txt | .venv-tools/pyvenv.cfg
	$(INSTALL) --requirements requirements.txt
	@touch $@

.venv-galaxy/installed: scripts/galaxy-requirements.txt | .venv-galaxy/pyvenv.cfg
	$(INSTALL) --requirements $< --overrides scripts/galaxy-overrides.txt
	@touch $@
