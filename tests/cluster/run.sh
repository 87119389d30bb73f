#!/usr/bin/env bash
# Run a small grid on a private one-node Slurm, and compare its numbers with a local run's.
# Slurm lives in its own network, mount and process namespaces: it sees only loopback, the machine's own
# /etc/slurm is hidden from it, and it ends with this script.
set -euo pipefail
bin=$(cd "$1" && pwd)

if [ -z "${INSIDE:-}" ]; then
    PATH=$PATH:/usr/sbin:/sbin
    if ! hash slurmctld munged ip 2>/dev/null; then
        echo "This needs Debian's Slurm: sudo apt-get install slurm-wlm munge iproute2" >&2
        exit 2
    fi
    work=$(mktemp -d)
    root=$([ "$(id -u)" = 0 ] || echo sudo)
    trap '$root rm -rf "$work"' EXIT
    $root env INSIDE="$work" PATH="$PATH" timeout -k 10 600 \
        unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$bin"
    exit
fi

cd "$INSIDE"
trap 'tail -n 20 ./*.log >&2' ERR
ip link set lo up
ip address add 127.0.0.2/8 dev lo # getaddrinfo wants an address other than 127.0.0.1
mount -t tmpfs none /etc/slurm
host=$(hostname -s)
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=10000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF
mkdir state spool
(umask 077 && head -c 128 /dev/urandom > munge.key)
munged --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" --pid-file="$PWD/munge.pid" \
    --seed-file="$PWD/munge.seed" --log-file="$PWD/munge.log"
slurmctld
slurmd
until [ "$(sinfo --noheader --format=%T)" = idle ]; do sleep 1; done

# Its first job on the cluster is killed, as by a time limit.
cat > killed.py <<'PY'
import os, signal
from pathlib import Path
import numpy as np

def run(episodes, seed):
    if "SLURM_JOB_ID" in os.environ and not Path("was_killed").exists():
        Path("was_killed").touch()
        os.kill(os.getppid(), signal.SIGKILL)
    return np.zeros((episodes[0].shape[1],) * 2)
PY
grid=("$bin/continent" reproduce --preset mini 'experiments=[selection_bias]' method_folder=.)
grid+=('methods=[continent_plus,example,killed]')
polling="--slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2"
"${grid[@]}" --out cluster --profile slurm --snakemake="runs.csv figures/fig2_selection_bias.png $polling --seconds-between-status-checks 2"
"${grid[@]}" --out local --snakemake=runs.csv 2> local.log

scontrol --oneliner show jobs | sed -E 's/.*JobState=(\S+).*TimeLimit=(\S+).*/\1 \2/' > jobs.txt
"$bin/python" - <<'PY'
import pandas as pd
cluster, local = (pd.read_csv(f"{where}/runs.csv").drop(columns="seconds") for where in ("cluster", "local"))
assert set(cluster.status) == {"ok"}
pd.testing.assert_frame_equal(cluster, local)

jobs = pd.read_csv("jobs.txt", sep=" ", names=["state", "limit"])
*first_attempts, retry = sorted(pd.to_timedelta(jobs.limit))
assert max(first_attempts) == pd.Timedelta(minutes=15) and retry == pd.Timedelta(minutes=60), jobs
assert (jobs.state != "COMPLETED").sum() == 1, jobs
print(f"{len(jobs)} Slurm jobs gave the local run's {len(local)} rows.")
PY
