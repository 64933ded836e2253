#!/usr/bin/env bash
# Starts a private one-node Slurm on the loopback interface, runs the shipped scripts, and stops it.
# Needs root, and Debian's slurmctld, slurmd, slurm-client and munge.
source "$(dirname "$0")/common.sh"
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
mkdir state spool
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=node Default=YES
CONF

eventually() {
    for _ in $(seq 1500); do eval "$1" && return; sleep 0.2; done
    echo "timed out waiting for: $1" >&2
    tail -n 20 ./*.log ./*.parts-*/*.log >&2
    exit 1
}
drained() { eventually '[ -z "$(squeue --noheader)" ]'; }
running() { eventually "squeue --noheader --states=RUNNING --jobs=$1 | grep -q . && ls -A $2 | grep -q 'part-1-.*tmp'"; }

mungekey --create --keyfile=munge.key
munged --foreground --force --key-file=munge.key --socket="$scratch/munge.socket" --pid-file=munge.pid --seed-file=munge.seed 2>munge.log &
eventually '[ -S munge.socket ]'
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D -N node >slurmd.log 2>&1 &
single_run --method swsn-albias
eventually 'sinfo --noheader 2>/dev/null | grep -q idle'

submit=$root/examples/slurm/submit.sh
tune=(tune single/networks.h5 single/train.h5 --aspect MF --growths 0 --mus 0.2,0.5)
ads=(ads single/train.h5 --levels 3 --repetitions 100 --sample 500)
"$submit" 3 scores.h5 solve single/composite.h5 single/bias.h5
"$submit" 2 networks.h5 build-networks --train single/train.h5 "${sources[@]}"
"$submit" 2 tuning "${tune[@]}"
"$submit" 2 learned.h5 rerank single/scores.h5
"$submit" 2 hits.h5 search "$samples/human.fasta.gz"
drained
gopredict rerank single/scores.h5 --quiet -o single/learned.h5
gopredict search "$samples/human.fasta.gz" --quiet -o single/hits.h5
gopredict "${tune[@]}" --quiet -o single/tuning
gopredict "${ads[@]}" --quiet -o single/ads
for name in scores.h5 networks.h5 tuning learned.h5 hits.h5; do same single/$name $name; done

echo "requeueing a running task"
read -r array _ < <("$submit" 2 requeued "${ads[@]}")
running "${array}_1" requeued.parts-2
scontrol requeue "${array}_1"
drained
grep -q REQUEUE requeued.parts-2/1.log
same single/ads requeued

echo "cancelling a running task, and submitting again"
read -r array merge < <("$submit" 2 cancelled "${ads[@]}")
running "${array}_1" cancelled.parts-2
scancel "${array}_1" "$merge"
drained
if gopredict merge cancelled.parts-2 -o cancelled; then exit 1; fi
"$submit" 2 cancelled "${ads[@]}"
drained
grep -q "already finished" cancelled.parts-2/2.log
same single/ads cancelled
