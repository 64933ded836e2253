#!/usr/bin/env bash
# Run one gopredict command as a Slurm job array, and merge its parts when all have succeeded.
#
#   submit.sh SHARDS OUTPUT COMMAND [ARGUMENT...]
#   submit.sh 2 hits.h5 search proteins.fasta --reference reference.h5 --train train.h5
#   submit.sh 40 embeddings.h5 embed proteins.fasta
#   submit.sh 20 learned.h5 rerank bias.h5 --train train.h5 --networks networks.h5
#   submit.sh 20 scores.h5 solve composite.h5 bias.h5
#   SBATCH_PARTITION=long submit.sh 50 ads/ ads train.h5
#
# COMMAND is any that takes --shard. Submitting again redoes only the missing parts.
# Prints the ids of the array and of the merge.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
shards=$1 output=${2%/}
shift 2
parts="$output.parts-$shards"
mkdir -p "$parts"

array=$(sbatch --parsable --array="1-$shards" --output="$parts/%a.log" "$here/shard.sbatch" "$shards" "$parts" "$@")
merge=$(sbatch --parsable --dependency="afterok:${array%%;*}" --output="$parts/merge.log" "$here/merge.sbatch" "$parts" "$output")
echo "${array%%;*} ${merge%%;*}"
