#!/bin/bash
# Serves ssh until the head has finished.
set -euo pipefail
# shellcheck source=docker/keys.sh
source "$(dirname "$0")/keys.sh"

rm -f /tmp/dismissed
# The head can save only while all ranks are there, so a worker that is stopped asks for that, and waits.
stop_rank() {
  local process
  for process in /proc/[0-9]*; do
    grep -qsx adlda "$process/comm" || continue
    while kill -USR1 "${process#/proc/}" 2>/dev/null; do sleep 0.5; done
  done
}
trap 'stop_rank; sleep 1; exit 0' TERM
/usr/sbin/sshd -D -e -f /dev/null -p 2222 -h /keys/host -o PidFile=none -o LogLevel=ERROR -o StrictModes=no \
  -o AuthorizedKeysFile=/keys/user.pub -o AuthenticationMethods=publickey &
until [[ -e /tmp/dismissed ]]; do
  kill -0 $!
  sleep 1
done
sleep 2 # So that the head is the first to end, and gives `up` its exit status.
