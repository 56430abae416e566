#!/bin/bash
# usage: scripts/quickstart.sh [CORPUS [FLAG...]]
#
# Installs what is missing, builds, trains 30 topics on 2 ranks, and prints them with their PMI. Without a CORPUS
# it uses the Free On-line Dictionary of Computing, or where that is not installed Python's manual.
# The FLAGs say how to read it, as for `adlda train`.
set -euo pipefail

[[ $# == 0 || -e $1 ]] || { echo "$1: no such file or folder" >&2; sed -n '2,/^set /s/^# \?//p' "$0" >&2; exit 2; }
top=$(realpath "$(dirname "$0")/..")
source "$top/scripts/packages.sh"
enter_conda "$top" "$top/scripts/quickstart.sh" "$@"
adlda=$top/build/adlda

packages=("${BUILD_PACKAGES[@]}" "${PYTHON_PACKAGES[@]}") # So that `pip install .` works afterwards.
(($#)) || packages+=("${QUICKSTART_PACKAGES[@]}")
install_packages "${packages[@]}"
(cd "$top" && build build)

corpus=${1:-$top/build/sample.txt}
reading=("${@:2}")
if (($# == 0)); then
  if [[ -e /usr/share/dictd/foldoc.dict.dz ]]; then
    "$top/scripts/foldoc.sh"
  else
    python3 -c 'from pydoc_data.topics import topics
for paragraph in dict.fromkeys("".join(topics.values()).split("\n\n")): print(*paragraph.split())'
  fi >"$corpus"
  reading=(--min-docs 5 --max-share 0.1)
fi

run=$(mktemp -d "$top/build/quickstart-XXXX")
train=(mpirun --allow-run-as-root --oversubscribe -np 2 "$adlda" train "$corpus" "${reading[@]}" --topics 30 --out "$run")
echo "+ ${train[*]}" >&2
"${train[@]}" >/dev/null

# The filters belong to training alone.
scoring=()
for ((i = 0; i < ${#reading[@]}; i++)); do
  case ${reading[i]} in
    --min-docs | --max-share | --weighting) i=$((i + 1)) ;;
    *) scoring+=("${reading[i]}") ;;
  esac
done
"$adlda" eval "$run" "$corpus" "${scoring[@]}"
printf '\nThe model is in %s. Next, try:\n  %s report %s %s --out topics.html\n' "$run" "$adlda" "$run" "$corpus" >&2
