# shellcheck shell=bash
# The Debian 12 packages that each job needs, and how to get them. Other scripts source this.
# shellcheck disable=SC2034

BUILD_PACKAGES=(
  g++ make cmake libopenmpi-dev openmpi-bin libboost-program-options-dev libboost-serialization-dev
  libhwy-dev libicu-dev zlib1g-dev libbz2-dev liblzma-dev libzstd-dev libsimdjson-dev nlohmann-json3-dev
  libxxhash-dev libfmt-dev
)
QUICKSTART_PACKAGES=(dict-foldoc)
TEST_PACKAGES=(
  catch2 python3-venv python3-jieba zstd iproute2 openssh-server openssh-client procps chromium chromium-driver
  fonts-wqy-microhei man-db
)
FULL_TEST_PACKAGES=(clang libclang-rt-14-dev dpkg-dev file git)
LINT_PACKAGES=(clang-format clang-tidy shellcheck git)
BENCHMARK_PACKAGES=(python3-venv python3-jieba zstd time)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing. On another system it can only name them.
install_packages() {
  local package missing=()
  if ! grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    echo "This is not Debian 12, so nothing is installed. The equivalents of these packages are needed: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq --no-install-recommends \
    "${missing[@]}" >/dev/null
} >&2

# build FOLDER [CMAKE_OPTION...], from the top of the checkout.
build() {
  cmake -S . -B "$1" "${@:2}" >/dev/null
  cmake --build "$1" --parallel "$(nproc)"
} >&2

# python_environment FOLDER REQUIREMENTS
python_environment() {
  cmp -s "$2" "$1/requirements.txt" && return
  /usr/bin/python3 -m venv "$1"
  "$1/bin/pip" install --quiet --requirement "$2"
  cp "$2" "$1/requirements.txt"
} >&2
