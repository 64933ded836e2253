#!/usr/bin/env bash
#SBATCH --job-name=gopredict-shard
#SBATCH --cpus-per-task=1
#SBATCH --mem=3G
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
# gopredict takes its threads and memory from these requests. docs/clusters.md says how to size them.
set -euo pipefail
shards=$1 parts=$2
shift 2
exec gopredict "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" -o "$parts/"
