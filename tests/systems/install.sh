#!/usr/bin/env bash
# Installs the committed tree from a wheel, an sdist and a git URL into clean environments, and runs the main job in
# each. The wheel gets the oldest dependencies that pyproject.toml allows, and then passes the test suite with them.
source "$(dirname "$0")/common.sh"
python=${PYTHON:-python$(cat "$root/.python-version")}
git clone --quiet "$root" source
$python -m venv builder
builder/bin/pip install --quiet build
builder/bin/python -m build --outdir dist source >/dev/null
oldest=$($python -c 'import tomllib; print(*tomllib.load(open("source/pyproject.toml", "rb"))["project"]["dependencies"])')

for package in "$(echo dist/*.tar.gz)" "git+file://$scratch/source" "$(echo dist/*.whl) ${oldest//>=/==}"; do
    $python -m venv --clear clean
    clean/bin/pip install --quiet $package
    if clean/bin/python -c 'import pytest' 2>/dev/null; then exit 1; fi
    PATH=$scratch/clean/bin:$PATH single_run --truth "$samples/human-2019.gaf.gz" --report
    test -s single/report.html
    gzip -dc "$samples/mouse.fasta.gz" | sed -n 1,400p >some.fasta
    clean/bin/gopredict reference --obo "$samples/go.obo.gz" --gaf "$samples/mouse-2014.gaf.gz" --sequences some.fasta \
        --engine hmmer --quiet -o single/reference.h5
    clean/bin/gopredict run --sequences some.fasta --reference single/reference.h5 --engine hmmer --quiet --report -o single/genome
    clean/bin/gopredict fetch yeast --dry-run | grep YEAST-mod >/dev/null
    rm -r single
    echo "works: ${package%% *}"
done

clean/bin/pip install --quiet "$(echo dist/*.whl)[test]" ${oldest//>=/==}
find source/gopredict -name '*.py' -delete
cd source
../clean/bin/pytest --quiet
