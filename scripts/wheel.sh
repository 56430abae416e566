#!/bin/bash
# usage: scripts/wheel.sh [FOLDER]
#
# Builds the Python package's sdist, and a wheel that holds all its libraries, into FOLDER (default build/dist).
# The wheel is for Python 3.12 and later; where this system's is older, one comes from conda-forge.
# With PYTHON=python3.11 the wheel is for that version alone.
set -euo pipefail

[[ $# -le 1 && ${1:-} != -* ]] || { sed -n '2,/^set /s/^# \?//p' "$0" >&2; exit 2; }
top=$(realpath "$(dirname "$0")/..")
out=$(realpath -m "${1:-$top/build/dist}")
cd "$top"
source scripts/packages.sh
install_packages g++ make cmake "${LIBRARY_PACKAGES[@]}" "${PYTHON_PACKAGES[@]}"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python=${PYTHON:-python3}
if [[ ! ${PYTHON:-} ]] && python3 -c 'import sys; sys.exit(sys.version_info >= (3, 12))'; then
  conda=$(find_conda) || { echo "Set PYTHON to 3.12 or later, or install micromamba, mamba or conda." >&2; exit 2; }
  "$conda" create --yes --quiet --prefix "$work/python" --override-channels --channel conda-forge python=3.12 >&2
  python=$work/python/bin/python3
fi
"$python" -m venv "$work/tools"
PATH=$work/tools/bin:$PATH
pip install --quiet 'auditwheel>=6,<7' 'build>=1,<2' 'patchelf>=0.14'

# Arrow, if it were found, would bring a hundred megabytes for what the package reads through pyarrow.
python -m build --sdist --wheel --outdir "$work/built" -Ccmake.define.CMAKE_DISABLE_FIND_PACKAGE_Parquet=ON >&2
auditwheel repair --wheel-dir "$out" "$work"/built/*.whl
cp "$work"/built/*.tar.gz "$out"
ls "$out"/adlda-*
