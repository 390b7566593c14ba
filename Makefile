PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test benchmarks lint services services-stop

## Assess IMAGES (a manifest, an image or a folder) and print the worklist; drawn examples without.
run: .venv/base-installed
	@$(BIN)/bcc-triage run $(if $(IMAGES),"$$IMAGES",--examples)

test: .venv/installed
	@scripts/install-servers.sh tests >&2
	$(BIN)/pytest

## Time everything, or the PARTS named. IMAGES is a manifest, and LESIONS a labelled folder.
benchmarks: .venv/installed
	@scripts/install-servers.sh >&2
	@$(BIN)/pip install --quiet --editable ".[benchmarks]" >&2
	$(BIN)/python -m benchmarks $(PARTS) $(if $(IMAGES),--images "$$IMAGES") \
		$(if $(LESIONS),--lesions "$$LESIONS")

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

## Start a local Postgres and Redis, migrate, and print the settings: eval "$(make -s services)"
services: .venv/base-installed
	@scripts/install-servers.sh >&2
	@settings=$$($(BIN)/python scripts/servers.py start) && eval "$$settings" \
		&& $(BIN)/bcc-triage migrate && echo "$$settings"

services-stop: .venv/base-installed
	@$(BIN)/python scripts/servers.py stop

# Without --no-compile, pip would also compile the many modules that are never imported.
.venv/base-installed: pyproject.toml
	@echo "Installing the service into .venv." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --no-compile --editable . >&2
	@touch $@

.venv/installed: pyproject.toml
	@echo "Installing everything into .venv. The first time, torch takes a few minutes." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --editable ".[dev]" >&2
	@touch $@ .venv/base-installed
