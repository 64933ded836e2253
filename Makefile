# `make demo` is also a model for your own experiments: one rule a stage, with real file dependencies.

PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
GOPREDICT = $(VENV)/bin/gopredict
SAMPLES = data-samples
DOMAINS = $(SAMPLES)/interpro.tsv.gz $(SAMPLES)/pfam.tsv.gz $(SAMPLES)/prosite.tsv.gz

.PHONY: demo test docs benchmark model paper slurm-test workflow-test install-test clean

demo: demo/metrics/summary.tsv demo/candidates.tsv demo/report.html
	@printf '\nAccuracy on what these genes gained from 2014 to 2019:\n'
	@cut -f 1-3 demo/metrics/summary.tsv
	@printf '\nThe highest-scoring new predictions:\n'
	@cut -f 1,2,5,6 demo/candidates.tsv | { read -r header; echo "$$header"; sort -t "$$(printf '\t')" -k 4,4gr | sed 10q; }
	@printf '\nOpen demo/report.html for the rest.\n'

demo/train.h5: $(SAMPLES)/go.obo.gz $(SAMPLES)/human-2014.gaf.gz | $(GOPREDICT)
	$(GOPREDICT) annotations --obo $(SAMPLES)/go.obo.gz --gaf $(SAMPLES)/human-2014.gaf.gz -o $@

demo/networks.h5: demo/train.h5 $(SAMPLES)/interactions.tsv.gz $(DOMAINS)
	$(GOPREDICT) build-networks --train $< --edges $(SAMPLES)/interactions.tsv.gz $(DOMAINS:%=--attributes %) -o $@

demo/bias.h5: demo/train.h5
	$(GOPREDICT) labelbias $< --aspect MF -o $@

demo/composite.h5: demo/networks.h5 demo/bias.h5
	$(GOPREDICT) combine $^ -o $@

demo/scores.h5: demo/composite.h5 demo/bias.h5
	$(GOPREDICT) solve $^ -o $@

demo/metrics/summary.tsv: demo/scores.h5 demo/train.h5 $(SAMPLES)/human-2019.gaf.gz
	$(GOPREDICT) evaluate $< --train demo/train.h5 --truth $(SAMPLES)/human-2019.gaf.gz --quiet -o $(@D)

demo/candidates.tsv: demo/scores.h5
	$(GOPREDICT) export $< --top 5 --new-only -o $@

demo/report.html: demo/scores.h5 demo/metrics/summary.tsv
	$(GOPREDICT) report $< -o $@

# Setting up

$(GOPREDICT): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --editable .
	touch $@

$(VENV)/bin/pytest: $(GOPREDICT)
	$(VENV)/bin/pip install --quiet --editable '.[test]'
	touch $@

# Checks

test: $(VENV)/bin/pytest
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/pytest --numprocesses 2 --dist loadfile

slurm-test: $(GOPREDICT)
	PATH="$(abspath $(VENV))/bin:$$PATH" tests/systems/slurm.sh

workflow-test: $(GOPREDICT)
	PATH="$(abspath $(VENV))/bin:$$PATH" tests/systems/snakemake.sh

install-test:
	PYTHON=$(PYTHON) tests/systems/install.sh

docs: $(GOPREDICT)
	$(VENV)/bin/python docs/generate.py

# Measurements. DATA is the folder of full-size files that docs/benchmarks.md lists.

benchmark: $(VENV)/bin/pytest
	$(VENV)/bin/python -m benchmarks --data "$(DATA)" $(RELEASE:%=--release %) $(SUITES)

model: $(VENV)/bin/pytest
	$(VENV)/bin/python -m benchmarks --data "$(DATA)" model

paper: $(VENV)/bin/pytest
	$(VENV)/bin/python -m benchmarks --data "$(DATA)" paper solvers

clean:
	rm -rf demo results build dist
