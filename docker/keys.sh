# shellcheck shell=bash
# Whichever container starts first makes the cluster's ssh keys, on a volume that only they share.
(
  flock 9
  for key in user host; do
    [[ -f /keys/$key.pub ]] || { rm -f "/keys/$key"; ssh-keygen -q -t ed25519 -N '' -f "/keys/$key"; }
  done
) 9>/keys/lock
