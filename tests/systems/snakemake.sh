#!/usr/bin/env bash
# Runs the shipped workflow. Snakemake is installed into a scratch environment unless it is on the PATH.
source "$(dirname "$0")/common.sh"
if ! command -v snakemake >/dev/null; then
    python -m venv tools
    tools/bin/pip install --quiet snakemake
    PATH=$PATH:$scratch/tools/bin
fi
snakemake --snakefile "$root/examples/snakemake/Snakefile" --cores 2 --quiet all
single_run --max-size 300 --sequences "$samples/human.fasta.gz" --reference results/reference.h5
same single/scores.h5 results/MF/scores.h5
test -s results/CC/metrics/summary.tsv
