#!/bin/bash
# The formatters, the linters and the type checks. With --fix, it formats the files first.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_packages "${BUILD_PACKAGES[@]}" catch2 "${PYTHON_PACKAGES[@]}" "${LINT_PACKAGES[@]}"
python_environment build/lint-python scripts/lint-requirements.txt
PATH=$PWD/build/lint-python/bin:$PATH
if [[ ! -x build/biome/bin/biome ]]; then # Debian 12's ESLint is too old for the report's JavaScript.
  conda=$(find_conda) || { echo "Install micromamba, mamba or conda first." >&2; exit 2; }
  "$conda" create --yes --quiet --prefix "$PWD/build/biome" --override-channels --channel conda-forge biome=2.4 >&2
fi
mapfile -t cpp_files < <(git ls-files '*.cpp' '*.h')
mapfile -t shell_files < <(git ls-files '*.sh' .ci/run scripts/adlda-launch)

if [[ ${1:-} == --fix ]]; then
  clang-format -i "${cpp_files[@]}"
  ruff format --quiet
fi
clang-format --dry-run --Werror "${cpp_files[@]}"
shellcheck --external-sources "${shell_files[@]}"
ruff format --check --quiet
ruff check --quiet
# A page's scripts share their names, so they are checked as the page joins them.
(cd src/report/assets && cat page.js labels.js timeline.js report.js) >build/biome/report.js
(cd src/report/assets && cat page.js comparison.js) >build/biome/comparison.js
cp scripts/biome.json build/biome
(cd build/biome && bin/biome lint --error-on-warnings report.js comparison.js)
mypy --strict --ignore-missing-imports benchmarks src/python/adlda
python -m benchmarks.tables --check

# A unity build hides a missing #include, so each file is also compiled by itself, for its syntax only.
cmake -S . -B build/separate -DADLDA_TESTS=ON -DADLDA_UNITY=OFF -DADLDA_WERROR=ON -DADLDA_PYTHON=ON \
  -DPython_EXECUTABLE="$PWD/build/lint-python/bin/python" >/dev/null
cmake -DROOT="$PWD" -DOUT="$PWD/build/separate/generated/build_name.h" -DVERSION=0 -DTOOLS= -P scripts/cmake/build_name.cmake
python -c 'import json, sys; print(*(unit["command"] for unit in json.load(sys.stdin)), sep="\n")' \
  <build/separate/compile_commands.json | grep -v /site-packages/ | sed 's/ -o [^ ]* / -fsyntax-only /' |
  xargs -d '\n' -n 1 -P "$(nproc)" sh -c

# Nearly all of clang-tidy's time goes to the libraries' headers, once for each unit.
cmake -S . -B build/lint -DADLDA_TESTS=ON -DADLDA_ONE_UNIT=ON -DADLDA_PYTHON=ON \
  -DPython_EXECUTABLE="$PWD/build/lint-python/bin/python" >/dev/null
cmake -DROOT="$PWD" -DOUT="$PWD/build/lint/generated/build_name.h" -DVERSION=0 -DTOOLS= -P scripts/cmake/build_name.cmake
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' build/lint/compile_commands.json | grep -v /site-packages/ |
  xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy -p build/lint --quiet --config-file=.clang-tidy \
    --extra-arg=-Wno-error --extra-arg=-Wno-unknown-warning-option 2> >(grep -v 'warnings\? generated' >&2)
echo "The formatters, linters and type checks found nothing."
