#!/bin/bash
# usage: scripts/other_builds.sh [conda|native|aarch64]...
#
# The builds that users make and the plain one does not show. By default, all of them.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

# Current compilers and libraries, and Open MPI 5, with all the quick tests.
check_conda() { ADLDA_CONDA=1 ADLDA_BUILD=$PWD/build/from-conda scripts/test.sh; }

# Each file on its own, which shows a missing include, and for this processor alone, which leaves kernels out.
check_native() {
  build build/native -DADLDA_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/test-python/bin/python" \
    -DADLDA_UNITY=OFF -DADLDA_WERROR=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O0 -march=native'
  ADLDA_BUILD=$PWD/build/native build/test-python/bin/pytest tests/train -k instruction_set
}

# Unpacks Debian's arm64 libraries into a folder, so that this system's own packages stay as they are.
make_sysroot() {
  local state=$1/apt package
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$state"
    -o "Dir::State::status=$state/status" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$state"/{lists,archives}/partial
  touch "$state/status"
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "${LIBRARY_PACKAGES[@]}" catch2 >/dev/null
  # The cross compiler has its own C headers, which must not be mixed with another build's.
  rm -f "$state"/archives/{libc6-dev,linux-libc-dev}_*.deb
  for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$1"; done
  # Links from the root must stay inside.
  find "$1" -type l -lname '/*' -exec sh -c 'ln -sfn "$1$(readlink "$2")" "$2"' sh "$1" {} \;
  echo "${LIBRARY_PACKAGES[*]}" >"$1/packages"
}

# The library and its unit tests, under emulation.
check_aarch64() {
  local root=$PWD/build/aarch64-root
  [[ $(cat "$root/packages" 2>/dev/null) == "${LIBRARY_PACKAGES[*]}" ]] || make_sysroot "$root"
  build build/aarch64 -DADLDA_ONE_UNIT=ON -DADLDA_TESTS=ON -DADLDA_PROGRAMS=OFF -DADLDA_WERROR=ON -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
    -DCMAKE_SYSROOT="$root" "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-L;$root"
  ctest --test-dir build/aarch64 --output-on-failure --parallel "$(nproc)"
}

(($#)) || set -- conda native aarch64
for name; do "check_$name"; done
