# shellcheck shell=bash
# The Debian 12 packages that each job needs, and how to get them. Other scripts source this.
# shellcheck disable=SC2034

LIBRARY_PACKAGES=(
  libboost-serialization-dev libhwy-dev libicu-dev zlib1g-dev libbz2-dev liblzma-dev libzstd-dev libsimdjson-dev
  nlohmann-json3-dev libxxhash-dev libfmt-dev libxml2-dev libabsl-dev libyaml-cpp-dev libsqlite3-dev python3-jieba
)
BUILD_PACKAGES=(g++ make cmake libopenmpi-dev openmpi-bin tzdata libboost-program-options-dev "${LIBRARY_PACKAGES[@]}")
PYTHON_PACKAGES=(python3-dev python3-venv)
QUICKSTART_PACKAGES=(dict-foldoc)
TEST_PACKAGES=(
  catch2 "${PYTHON_PACKAGES[@]}" time zstd iproute2 openssh-server openssh-client procps chromium chromium-driver
  fonts-wqy-microhei man-db
)
FULL_TEST_PACKAGES=(clang libclang-rt-14-dev dpkg-dev file git slurmctld slurmd slurm-client munge qemu-user
  g++-aarch64-linux-gnu debootstrap default-jre-headless)
LINT_PACKAGES=(clang-format clang-tidy shellcheck git)
BENCHMARK_PACKAGES=("${PYTHON_PACKAGES[@]}" zstd time fasttext)

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

find_conda() { type -P micromamba || type -P mamba || type -P conda; }

# Off Debian 12, or with ADLDA_CONDA=1: starts the calling script again inside build/conda, which it makes from
# environment.yml. usage: enter_conda TOP SCRIPT [ARGUMENT...]
enter_conda() {
  local conda prefix=$1/build/conda wanted=$1/scripts/environment.yml options=()
  [[ ${CONDA_PREFIX:-} != "$prefix" ]] || return 0
  [[ ${ADLDA_CONDA:-} ]] || ! is_debian_12 || return 0
  conda=$(find_conda) || { [[ ! ${ADLDA_CONDA:-} ]] && return; echo "Install micromamba, mamba or conda first." >&2; exit 2; }
  if ! cmp -s "$wanted" "$prefix/environment.yml"; then
    echo "Making $prefix from $wanted" >&2
    rm -rf "$prefix"
    "$conda" env create --yes --quiet --prefix "$prefix" --file "$wanted" >&2
    cp "$wanted" "$prefix/environment.yml"
  fi
  [[ $conda != */conda ]] || options=(--no-capture-output)
  export CMAKE_PREFIX_PATH=$prefix # Otherwise the system's headers would be mixed with conda's libraries.
  exec "$conda" run "${options[@]}" --prefix "$prefix" "${@:2}"
}

# Installs those of the named packages that are missing. On another system it can only name them.
install_packages() {
  local package missing=()
  [[ ${CONDA_PREFIX:-} != */build/conda ]] || return 0
  if ! is_debian_12; then
    echo "This is not Debian 12, and there is no conda, mamba or micromamba, so nothing is installed." \
      "The equivalents of these packages are needed: $*" >&2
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
  local python=/usr/bin/python3
  [[ ${CONDA_PREFIX:-} != */build/conda ]] || python=$CONDA_PREFIX/bin/python3
  "$python" -m venv "$1"
  "$1/bin/pip" install --quiet --requirement "$2"
  cp "$2" "$1/requirements.txt"
} >&2
