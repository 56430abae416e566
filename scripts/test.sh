#!/bin/bash
# usage: scripts/test.sh [--full]
#
# Installs what is missing, builds, and runs the tests. --full adds the slow ones: sanitizers, fuzzing, long
# fault trials, Docker and packages. FUZZ_SECONDS sets the time for each parser (default 120).
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

[[ $# == 0 || $* == --full ]] || { sed -n '2,/^set /s/^# \?//p' "$0" >&2; exit 2; }
install_packages "${BUILD_PACKAGES[@]}" "${QUICKSTART_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
python_environment build/test-python tests/requirements.txt
build build -DADLDA_TESTS=ON -DADLDA_WERROR=ON

ctest --test-dir build --output-on-failure --parallel "$(nproc)"
build/test-python/bin/pytest tests -m 'not slow'
[[ $* == --full ]] || exit 0

install_packages "${FULL_TEST_PACKAGES[@]}"
build/test-python/bin/pytest tests -m slow
scripts/sanitize.sh
scripts/fuzz.sh "${FUZZ_SECONDS:-120}"
