PYTHON ?= python3
BIN := .venv/bin
NATIVE := setup.py $(wildcard ext/*/*.pyx ext/*/*.pxd ext/*/*/*)
STUDIES := $(filter-out reports/demo,$(basename $(wildcard reports/*.toml)))
PYTEST := -m pytest -n auto --nbmake

.PHONY: demo test lint test-debug test-wheel test-minimum test-arm bench lab notebooks reports \
	reference examples tables policies clusters expert strength test-bounds clean

demo: .venv/built
	$(BIN)/oddslib shots --name Ann Bo Cy Di --beers 3 4 4 6 --games 2000 --seed 1
	@echo
	$(BIN)/oddslib equity AsKs QQ+,AKo random --board Qs7s2d
	@echo
	$(BIN)/oddslib discard AsKd7h4c --board Kh8h7d --dead 2s
	@echo
	$(BIN)/oddslib solve TT+,AQs+,A5s 77-JJ,AJs+,KQs --board Ks9h5d3c --pot 200 --stack 900
	@echo
	$(BIN)/oddslib run reports/demo.toml --out build/demo
	@echo
	$(BIN)/oddslib report build/demo --out build/demo/report.html

test: .venv/built .venv/has-test
	$(BIN)/python $(PYTEST) tests oddslib notebooks

lint: .venv/built .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint ext/*/*.pyx ext/*/*.pxd
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest oddslib._ext --ignore-disjoint-bases \
		--mypy-config-file pyproject.toml --allowlist tools/stubtest_allowlist.txt

# The tests of native code again, on a copy built with bounds checks and sanitizers.
test-debug: .venv/built .venv/has-test .venv/has-packaging
	tools/test_debug.sh

# A wheel from the sdist, installed outside the checkout on the oldest and newest Pythons.
test-wheel: .venv/has-packaging
	tools/test_wheel.sh

# The tests, built and run with the declared minimum of every dependency. It is too slow for CI.
test-minimum: .venv/has-packaging
	tools/test_wheel.sh --minimum $(or $(ONLY),tests)

# The Arm builds of the vector kernel, under qemu-user, against this machine's.
test-arm:
	tools/test_arm.sh

bench: .venv/built .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

lab: .venv/built .venv/has-notebooks
	$(BIN)/jupyter lab notebooks/1-tour.ipynb --ServerApp.root_dir=.

# Runs the notebooks and saves them with their outputs.
notebooks: .venv/built .venv/has-notebooks
	$(BIN)/jupyter nbconvert --execute --inplace --ExecutePreprocessor.record_timing=False \
		--ExecutePreprocessor.store_widget_state=False notebooks/*.ipynb

reports: .venv/built
	set -e; for study in $(STUDIES); do \
		rm -rf build/$$study; \
		$(BIN)/oddslib run $$study.toml --out build/$$study --allow-code; \
		rm -rf $$study; mkdir $$study; \
		$(BIN)/oddslib report build/$$study --out $$study/README.md; \
	done

reference: .venv/built
	$(BIN)/python tools/write_reference.py

# Rewrites the output of the README's examples, or of those in PAGES.
examples: .venv/built
	$(BIN)/python tools/write_examples.py $(PAGES)

tables: .venv/built
	$(BIN)/python tools/rank_starting_hands.py
	$(BIN)/python tools/rank_omaha_hands.py
	$(BIN)/python tools/tabulate_matchups.py

policies: .venv/built
	$(BIN)/python tools/solve_policies.py $(PLAYERS)

clusters: .venv/built
	$(BIN)/python tools/cluster_hands.py

# Trains the shipped expert again. It resumes if it is stopped.
expert: .venv/built
	$(BIN)/python tools/train_expert.py $(ONLY)

# Measures the shipped expert against other strategies, and against its best responses.
strength: .venv/built
	$(BIN)/python tools/measure_expert.py $(ONLY)

# The exact best response over all flops, against published figures. It is too slow for CI.
test-bounds: .venv/built
	$(BIN)/python tools/check_bounds.py

clean:
	rm -rf .venv build dist *.egg-info oddslib/_ext/*.so oddslib/_ext/*/*.so

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "oddslib needs Python 3.11+")'
	$(PYTHON) -m venv .venv

.venv/built: pyproject.toml $(NATIVE) | $(BIN)/pip
	@echo "Building oddslib. The first time takes a few minutes."
	$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m compileall -q oddslib
	@touch $@

.venv/has-%: pyproject.toml | .venv/built
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	@touch $@
