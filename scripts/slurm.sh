#!/bin/sh
# Runs an experiment as a Slurm job array, then makes the report.
#
#   scripts/slurm.sh SHARDS EXPERIMENT [flags of `chunklab run`]
#
# Every node needs the same `chunklab` on its PATH, and must see the current folder.
# Choose a partition or a time limit with Slurm's variables: SBATCH_PARTITION, SBATCH_TIMELIMIT.
set -eu

if [ $# -lt 2 ] || ! [ "$1" -ge 1 ] 2>/dev/null; then
    echo "usage: $0 SHARDS EXPERIMENT [flags of chunklab run]" >&2
    exit 2
fi
shards=$1
shift

# The jobs' scripts come on standard input, so that the arguments reach them unchanged.
array=$(sbatch --parsable --job-name=chunklab --array="0-$((shards - 1))" /dev/stdin "$shards" "$@" <<'JOB'
#!/bin/sh
shards=$1
shift
exec chunklab run "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
JOB
)

# `afterany`, because this job also runs whatever a failed or cancelled shard left undone.
sbatch --job-name=chunklab-report --dependency="afterany:${array%%;*}" /dev/stdin "$@" <<'JOB'
#!/bin/sh
exec chunklab run "$@"
JOB
