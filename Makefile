PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint services services-stop servers-installed

## Assess IMAGES (a manifest, an image or a folder) and print the worklist; drawn examples without.
run: .venv/installed
	@$(BIN)/bcc-triage run $(if $(IMAGES),"$$IMAGES",--examples)

test: .venv/installed servers-installed
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

## Start a local Postgres and Redis, migrate, and print the settings: eval "$(make -s services)"
services: .venv/installed servers-installed
	@settings=$$($(BIN)/python scripts/servers.py start) && eval "$$settings" \
		&& $(BIN)/bcc-triage migrate && echo "$$settings"

services-stop: .venv/installed
	@$(BIN)/python scripts/servers.py stop

servers-installed:
	@scripts/install-servers.sh >&2

.venv/installed: pyproject.toml
	@echo "Installing into .venv. The first time, torch takes a few minutes." >&2
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --editable ".[dev]" >&2
	@touch $@
