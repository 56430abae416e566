#!/bin/bash
# usage: unshare --net --uts slurm_node.sh FOLDER
#
# Runs a one-node Slurm on loopback until it is terminated. FOLDER gets slurm.conf and all state, and the file `ready`.
set -euo pipefail
cd "$1"
chmod 755 .
ip link set lo up
# Slurm resolves names with AI_ADDRCONFIG, which finds nothing on a host whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
hostname localhost
export SLURM_CONF=$PWD/slurm.conf
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$PWD/munge.socket
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
CONF

# shellcheck disable=SC2046 # A word for each daemon.
trap 'scancel --user=root || true; kill $(jobs -p); wait' EXIT
trap exit TERM
mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" --pid-file "$PWD/munge.pid" \
  --seed-file "$PWD/munge.seed" 2>munge.log &
until [[ -S munge.socket ]]; do sleep 0.1; done
slurmctld -D 2>slurmctld.log &
slurmd -D -N localhost 2>slurmd.log &
until [[ $(sinfo --noheader --format %t 2>/dev/null) == idle ]]; do sleep 0.3; done
touch ready
wait
