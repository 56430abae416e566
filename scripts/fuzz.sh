#!/bin/bash
# usage: scripts/fuzz.sh SECONDS [PARSER...]
#
# Runs libFuzzer on each parser for SECONDS. An input that fails is left in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

seconds=$1
parsers=("${@:2}")
((${#parsers[@]})) || parsers=(posts counted triples vw tables jsonl json text pairs times seeds labels imports drop-ins)

CC=clang CXX=clang++ build build/fuzz -DADLDA_FUZZ=ON -DADLDA_ONE_UNIT=ON -DADLDA_PROGRAMS=OFF -DCMAKE_BUILD_TYPE=None \
  -DADLDA_SANITIZE=address,undefined,fuzzer-no-link -DCMAKE_CXX_FLAGS='-O1 -D_GLIBCXX_ASSERTIONS'

# A zstd file may ask for a window of 2 GiB.
# shellcheck disable=SC2016 # The inner shell expands these.
printf '%s\n' "${parsers[@]}" | xargs -P "$(nproc)" -I {} sh -c '
  mkdir -p "build/fuzz/found/$1"
  ADLDA_PARSER=$1 build/fuzz/fuzz_parsers -max_total_time="$2" -max_len=600 -dict=tests/fuzz/words.dict -timeout=20 -malloc_limit_mb=2200 \
    -artifact_prefix=build/fuzz/ "build/fuzz/found/$1" tests/data/cases tests/data/exports tests/data/samples >"build/fuzz/$1.log" 2>&1 ||
    { tail -n 40 "build/fuzz/$1.log"; exit 1; }
  echo "$1: $(tail -n 1 "build/fuzz/$1.log")"' sh {} "$seconds"
