#!/bin/bash
# usage: scripts/test.sh [--full]
#
# Installs what is missing, builds, and runs the tests. --full, on Debian 12, adds the slow ones: long fault trials,
# Slurm, Docker, packages, other builds, sanitizers and fuzzing. FUZZ_SECONDS sets the time for each parser (default 120).
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

[[ $# == 0 || $* == --full ]] || { sed -n '2,/^set /s/^# \?//p' scripts/test.sh >&2; exit 2; }
enter_conda "$PWD" scripts/test.sh "$@"
export ADLDA_BUILD=${ADLDA_BUILD:-$PWD/build}
install_packages "${BUILD_PACKAGES[@]}" "${QUICKSTART_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
python_environment "$ADLDA_BUILD/test-python" tests/requirements.txt
build "$ADLDA_BUILD" -DADLDA_TESTS=ON -DADLDA_WERROR=ON -DADLDA_PYTHON=ON -DPython_EXECUTABLE="$ADLDA_BUILD/test-python/bin/python"

ctest --test-dir "$ADLDA_BUILD" --output-on-failure --parallel "$(nproc)"
"$ADLDA_BUILD/test-python/bin/pytest" tests -m 'not slow' --numprocesses "$(nproc)" -o faulthandler_timeout=300
[[ $* == --full ]] || exit 0

install_packages "${FULL_TEST_PACKAGES[@]}"
"$ADLDA_BUILD/test-python/bin/pytest" tests -m slow
scripts/other_builds.sh
scripts/sanitize.sh
scripts/fuzz.sh "${FUZZ_SECONDS:-120}"
