#!/bin/bash
# Serves ssh until the head has finished.
set -euo pipefail
# shellcheck source=docker/keys.sh
source "$(dirname "$0")/keys.sh"

rm -f /tmp/dismissed
trap 'exit 0' TERM
/usr/sbin/sshd -D -e -f /dev/null -p 2222 -h /keys/host -o PidFile=none -o LogLevel=ERROR -o StrictModes=no \
  -o AuthorizedKeysFile=/keys/user.pub -o AuthenticationMethods=publickey &
until [[ -e /tmp/dismissed ]]; do
  kill -0 $!
  sleep 1
done
sleep 2 # So that the head is the first to end, and gives `up` its exit status.
