# Shared by the checks on real systems: a scratch folder, a single run to compare with, and the comparison.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
samples=$root/data-samples
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

sources=(--edges "$samples/interactions.tsv.gz")
for name in interpro pfam prosite; do sources+=(--attributes "$samples/$name.tsv.gz"); done

single_run() {
    gopredict run --obo "$samples/go.obo.gz" --gaf "$samples/human-2014.gaf.gz" "${sources[@]}" --aspect MF --quiet -o single "$@"
}

same() {
    if [ -d "$1" ]; then
        for table in "$1"/*.tsv; do cmp "$table" "$2/$(basename "$table")"; done
    else
        PYTHONPATH=$root/tests python -c 'import sys, worlds; sys.exit(worlds.contents(sys.argv[1]) != worlds.contents(sys.argv[2]))' "$1" "$2"
    fi
    echo "same data: $1 and $2"
}
