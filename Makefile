BIN := .venv/bin

.PHONY: setup run test lint bench compare reference app check-install

setup:
	@bash packaging/setup.sh

run: setup
	@bash packaging/with-display.sh $(BIN)/diorama $(if $(SCENE),"$(SCENE)")

test: setup
	bash packaging/test.sh $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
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

app: setup
	rm -rf dist/diorama
	$(BIN)/python packaging/build_app.py dist/diorama

check-install: setup
	bash packaging/check-install.sh $(FROM)
