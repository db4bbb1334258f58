BIN := .venv/bin

.PHONY: python setup run test test-lowest test-windows lint bench compare reference app check-install check-wheels

setup: python
	@python3 make.py setup

run: python
	@python3 make.py run $(if $(SCENE),"$(SCENE)")

test: python
	python3 make.py test $(ARGS)

test-windows:
	bash packaging/wine/test.sh $(ARGS)

# The smallest installations of Debian have no Python to run make.py with.
python: SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
python:
	@command -v python3 >/dev/null || { $(SUDO) apt-get update -qq; $(SUDO) apt-get install -y -qq python3; }

test-lowest: setup
	$(BIN)/python packaging/check_lowest.py $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy make.py packaging
	$(BIN)/lint-imports

bench: setup
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.large_scenes
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.large_selection
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.checks
	@$(BIN)/python -m tests.benchmarks.physics_step
	@$(BIN)/python -m tests.benchmarks.steps
	@$(BIN)/python -m tests.benchmarks.crowd
	@$(BIN)/python -m tests.benchmarks.path_finding
	@$(BIN)/python -m tests.benchmarks.walkable_surface
	@$(BIN)/python -m tests.benchmarks.explore
	@$(BIN)/python -m tests.benchmarks.autotiling
	@$(BIN)/python -m tests.benchmarks.grid_maps
	@$(BIN)/python -m tests.benchmarks.collider_tools
	@$(BIN)/python -m tests.benchmarks.cuts
	@$(BIN)/python -m tests.benchmarks.safety
	@$(BIN)/python -m tests.benchmarks.export
	@$(BIN)/python -m tests.benchmarks.tiled_limits
	@$(BIN)/python -m tests.benchmarks.ldtk_limits
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.play
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.large_meshes
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.brushes_and_terrain
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.lighting
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.large_tile_maps
	@bash packaging/with-display.sh $(BIN)/python -m tests.benchmarks.real_art

compare: setup
	@bash packaging/with-display.sh --private $(BIN)/python -m tests.benchmarks.beside_godot $(ARGS)

reference: setup
	$(BIN)/python -m tests.support.reference
	$(BIN)/python -m tests.support.api_reference

app: python
	@python3 make.py app

check-install: setup
	bash packaging/check-install.sh $(FROM)

check-wheels: setup
	$(BIN)/python packaging/check_wheels.py
