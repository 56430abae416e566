#!/bin/bash
# The unit tests under the address, undefined-behaviour and thread sanitizers.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

for sanitizers in address,undefined thread; do
  folder=build/sanitize-${sanitizers%,*}
  build "$folder" -DADLDA_TESTS=ON -DADLDA_PROGRAMS=OFF -DADLDA_SANITIZE=$sanitizers -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS='-O1 -D_GLIBCXX_ASSERTIONS'
  # The tests of the samplers' distributions have one thread, and would take the thread sanitizer most of an hour.
  skipped=()
  [[ $sanitizers != thread ]] || skipped=(--exclude-regex draws)
  # The thread sanitizer cannot map its shadow memory under the address randomisation of recent kernels.
  setarch --addr-no-randomize ctest --test-dir "$folder" --output-on-failure --parallel "$(nproc)" "${skipped[@]}"
done
