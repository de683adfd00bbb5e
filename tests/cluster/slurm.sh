#!/usr/bin/env bash
# Runs the workflow on a one-node SLURM and locally, and compares every table.
# For root on a Debian machine that you can spare: it installs slurm-wlm and munge.
#
# An unconfigured SLURM client searches DNS for a controller, and Snakemake's plugin calls one at
# every start. So the plugin gets an environment of its own, and all of SLURM, its installation
# included, runs in a network namespace that has nothing but loopback.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
packages=(slurm-wlm munge)

if [[ ${1:-} != --isolated ]]; then
    folder=$(mktemp -d)
    make -C "$repository" setup
    "$repository/.venv/bin/uv" venv --quiet --python "$repository/.venv/bin/python" "$folder/venv"
    "$repository/.venv/bin/uv" pip install --quiet --python "$folder/venv" --compile-bytecode \
        --constraint "$repository/requirements.lock" "$repository[slurm]"
    apt-get update -qq
    apt-get install -y -qq iproute2 > /dev/null
    apt-get install -y -qq --download-only --no-install-recommends "${packages[@]}"
    # The daemons end with their process namespace.
    unshare --net --uts --pid --fork --mount-proc bash "$0" --isolated "$folder"
    rm -r "$folder"
    exit
fi

folder=$2
ip link set lo up
# SLURM resolves no address while the only one is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
[[ $(ip -oneline link show up | wc -l) == 1 ]]
hostname localhost
# With a /run of its own, the installation cannot ask the machine's init to start anything.
mount -t tmpfs tmpfs /run
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-download --no-install-recommends \
    "${packages[@]}" > /dev/null

# The plugin hides SLURM_CONF from jobs, so the file takes its usual place, in this namespace only.
mount -t tmpfs tmpfs /etc/slurm
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=8000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
mkdir -p "$folder"/{state,spool,cluster,local} /run/munge
munged --force
slurmctld
slurmd
timeout 30 bash -c 'until sinfo --noheader | grep -q idle; do sleep 1; done'

dynconn=$folder/venv/bin/dynconn
settings=(--config "simulation={scans_per_group: 10}" "analyses=[states, cofluctuation]"
    "plugins=[$repository/examples/cofluctuation]")
(cd "$folder/local" && "$dynconn" run --cores 2 "${settings[@]}" 2> run.log)
(cd "$folder/cluster" && "$dynconn" run --workflow-profile slurm "${settings[@]}" \
    --slurm-init-seconds-before-status-checks 5)

cd "$folder/local/results"
# A refused contrast would leave only empty tables of tests to compare.
grep -q '^patient-control' statistics/tests.tsv
tables=$(find . -name '*.tsv' -o -name '*.tsv.gz')
for table in $tables; do
    zcmp "$table" "$folder/cluster/results/$table"
done
echo "$(grep -c 'JobId=.* done' "$folder/slurmctld.log") SLURM jobs gave the same $(wc -w <<< "$tables") tables as a local run."
