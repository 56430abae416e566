#!/bin/bash
# usage: benchmarks/run.sh CORPORA [BENCHMARK...]
#
# Installs the peers under build/, builds adlda unless ADLDA names it, runs benchmarks (by default all), and puts their
# tables into the manual. CORPORA is the folder of corpora, which docs/benchmarks.md lists. With `trial` in its place,
# they run on tiny made-up corpora, and no figures are kept.
set -euo pipefail

[[ -d ${1:-} || ${1:-} == trial ]] || { sed -n '2,/^set /s/^# \?//p' "$0" >&2; exit 2; }
[[ $1 == trial ]] && corpora=trial || corpora=$(realpath "$1")
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_packages "${BUILD_PACKAGES[@]}" "${BENCHMARK_PACKAGES[@]}"
python_environment build/peers/python benchmarks/requirements.txt
[[ ${ADLDA:-} ]] || build build -DADLDA_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/peers/python/bin/python"
if [[ ! -d build/peers/mallet ]]; then
  conda=$(find_conda) ||
    { echo "MALLET comes from conda-forge; install micromamba, mamba or conda first" >&2; exit 2; }
  "$conda" create --yes --quiet --prefix "$PWD/build/peers/mallet" --channel conda-forge mallet >&2
fi
PYTHONPATH=$(dirname "${ADLDA:-$PWD/build/adlda}")/python
export PYTHONPATH OPENBLAS_NUM_THREADS=1
build/peers/python/bin/python -m benchmarks "$corpora" "${@:2}"
[[ $corpora == trial ]] || build/peers/python/bin/python -m benchmarks.tables
