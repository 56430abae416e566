#!/bin/bash
# The unit tests and the programs under the address and undefined-behaviour sanitizers, and the unit tests and the
# Python binding under the thread sanitizer.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
options=(-DADLDA_TESTS=ON -DADLDA_ONE_UNIT=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -D_GLIBCXX_ASSERTIONS')
# The sanitizers cannot map their shadow memory under the address randomisation of recent kernels.
fixed=(setarch --addr-no-randomize)

# Open MPI does not free all that it takes, so leaks are looked for only where it is not linked. ssh would not pass
# that option on.
ASAN_OPTIONS=detect_leaks=0 build build/sanitize-address "${options[@]}" -DADLDA_PROGRAMS=ON -DADLDA_SANITIZE=address,undefined \
  -DADLDA_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/test-python/bin/python"
"${fixed[@]}" ctest --test-dir build/sanitize-address --output-on-failure --parallel "$(nproc)" --exclude-regex mpi
export ASAN_OPTIONS=detect_leaks=0:exitcode=99 UBSAN_OPTIONS=exitcode=99 ADLDA_BUILD=$PWD/build/sanitize-address
pytest=("${fixed[@]}" build/test-python/bin/pytest -m 'not slow and not memory' --numprocesses "$(nproc)")
"${pytest[@]}" tests --ignore tests/cluster/ssh_test.py --ignore tests/python -k 'not inside_a_notebook'
# Python is not built with the sanitizer, which must come first and find the function that throws.
"${fixed[@]}" env LD_PRELOAD="$(g++ -print-file-name=libasan.so) $(g++ -print-file-name=libstdc++.so)" \
  "${pytest[@]:2}" tests/python
unset ASAN_OPTIONS UBSAN_OPTIONS

# No race depends on the instruction set, so one is enough.
build build/sanitize-thread "${options[@]}" -DCMAKE_CXX_FLAGS='-O1 -DHWY_COMPILE_ONLY_STATIC' -DADLDA_PROGRAMS=OFF -DADLDA_SANITIZE=thread \
  -DADLDA_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/test-python/bin/python"
# The tests of the samplers' distributions have one thread, and would take this sanitizer most of an hour.
"${fixed[@]}" ctest --test-dir build/sanitize-thread --output-on-failure --parallel "$(nproc)" --exclude-regex draws
# pandas keeps strings in Arrow, whose own allocator synchronizes in ways that the sanitizer cannot see.
"${fixed[@]}" env LD_PRELOAD="$(g++ -print-file-name=libtsan.so) $(g++ -print-file-name=libstdc++.so)" \
  TSAN_OPTIONS=suppressions=scripts/thread_sanitizer.supp \
  ARROW_DEFAULT_MEMORY_POOL=system \
  PYTHONPATH=build/sanitize-thread/python OPENBLAS_NUM_THREADS=1 build/test-python/bin/python tests/python/races.py
