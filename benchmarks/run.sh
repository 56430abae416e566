#!/bin/bash
# usage: benchmarks/run.sh CORPORA [BENCHMARK [ONLY...]]
#
# Installs the peers under build/, builds adlda, runs one benchmark (default: speed) and prints its tables.
# CORPORA is the folder of corpora. docs/benchmarks.md lists them and the benchmarks.
set -euo pipefail

[[ -d ${1:-} ]] || { sed -n '2,/^set /s/^# \?//p' "$0" >&2; exit 2; }
corpora=$(realpath "$1")
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_packages "${BUILD_PACKAGES[@]}" "${BENCHMARK_PACKAGES[@]}"
python_environment build/peers/python benchmarks/requirements.txt
[[ ${ADLDA:-} ]] || build build -DADLDA_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/peers/python/bin/python"
export PYTHONPATH=$PWD/build/python
if [[ ! -d build/peers/mallet ]]; then
  conda=$(find_conda) ||
    { echo "MALLET comes from conda-forge; install micromamba, mamba or conda first" >&2; exit 2; }
  "$conda" create --yes --quiet --prefix "$PWD/build/peers/mallet" --channel conda-forge mallet >&2
fi
exec build/peers/python/bin/python -m benchmarks "$corpora" "${2:-speed}" "${@:3}"
