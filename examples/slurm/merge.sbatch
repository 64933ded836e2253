#!/usr/bin/env bash
#SBATCH --job-name=gopredict-merge
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --time=00:30:00
exec gopredict merge "$1" -o "$2"
