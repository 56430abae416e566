#!/bin/bash
# Trains over this container and all workers, resuming if the volume holds the run, and prints the topics.
set -euo pipefail
# shellcheck source=docker/keys.sh
source "$(dirname "$0")/keys.sh"

shopt -s lastpipe # For the reason in scripts/adlda-launch.
trap 'exit 75' USR1 TERM INT HUP
mkdir -p ~/.ssh
sed 's/^/worker /' /keys/host.pub >~/.ssh/known_hosts
printf '%s\n' 'Port 2222' 'IdentityFile /keys/user' 'HostKeyAlias worker' 'BatchMode yes' 'ConnectTimeout 5' >~/.ssh/config

{ getent ahostsv4 worker || true; } | cut -d ' ' -f 1 | sort -u | mapfile -t workers
trap 'for worker in "${workers[@]}"; do ssh -n "$worker" touch /tmp/dismissed || true; done' EXIT
for worker in "${workers[@]}"; do
  for _ in {1..100}; do ssh -n "$worker" true 2>/dev/null && continue 2; sleep 0.3; done
  echo "the worker at $worker does not answer over ssh" >&2
  exit 1
done
printf '%s slots=1\n' "$HOSTNAME" "${workers[@]}" >/tmp/hostfile

read -ra options <<<"${OPTIONS:=}"
default() { [[ " $OPTIONS " == *" $1"[\ =]* ]] || options+=("$@"); }
default --topics 30
nproc | read -r cores
default --threads $(((cores - 1) / (${#workers[@]} + 1) + 1)) # All containers share this machine's cores.
if [[ $CORPUS ]]; then
  mktemp -d | read -r folder
  basename "$CORPUS" | IFS= read -r name # It tells the format.
  corpus=$folder/$name
  ln -s /corpus "$corpus"
else
  corpus=/usr/local/share/adlda/foldoc.txt
  default --tokenizer words
  default --min-docs 5
  default --max-share 0.1
fi

setsid mpirun --hostfile /tmp/hostfile --bind-to none --mca mpi_yield_when_idle 1 \
  adlda train "$corpus" "${options[@]}" --out "/results/$RUN_NAME" --resume &
job=$!
trap 'kill -USR1 $job' USR1 TERM INT HUP
while status=0; wait "$job" || status=$?; kill -0 "$job" 2>/dev/null; do :; done # The signal ends a wait early.
((status == 0)) || exit "$status"
adlda topics "/results/$RUN_NAME"
