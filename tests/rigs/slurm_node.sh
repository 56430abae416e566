#!/bin/bash
# usage: unshare --net --uts slurm_node.sh FOLDER
#
# Runs a one-node Slurm on loopback until it is terminated. FOLDER gets slurm.conf and all state, and the file `ready`.
set -euo pipefail
cd "$1"
chmod 755 .
ip link set lo up
# Neither Slurm's resolver nor mpirun under Slurm will work on a host with only loopback. This link leads nowhere.
ip link add node type veth peer name unused
ip address add 192.0.2.1/32 dev node
ip link set node up
ip link set unused up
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
