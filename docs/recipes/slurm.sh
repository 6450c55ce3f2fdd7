#!/usr/bin/env bash
# Runs shaderstat as a Slurm job array, waits for it, and merges the shards.
#
#   slurm.sh SHARDS OUTPUT [ARGUMENTS OF `shaderstat run`]...
#
# The nodes must share the current folder, and have shaderstat in $PATH. $CPUS is the number of
# cores for each shard. Slurm's own variables, such as $SBATCH_PARTITION, set the rest.
set -euo pipefail

if [[ ${1-} == --task ]]; then
    exec shaderstat run --jobs "$SLURM_CPUS_PER_TASK" -o "$2/$SLURM_ARRAY_TASK_ID.jsonl" \
        --shard "$SLURM_ARRAY_TASK_ID/$3" "${@:4}"
fi

if (($# < 2)); then
    echo "usage: $0 SHARDS OUTPUT [ARGUMENTS OF shaderstat run]..." >&2
    exit 2
fi
shards=$1 output=$2

# A new folder, so that an earlier run's file cannot stand in for a task that failed.
folder=$(mktemp -d shards-XXXXXX)
echo '*' >"$folder/.gitignore" # The logs are no change to a checkout that the tasks build.
echo "Shards and their logs go to $folder" >&2

status=0
sbatch --wait --job-name shaderstat --array "1-$shards" --cpus-per-task "${CPUS:-4}" \
    --output "$folder/%a.log" "$0" --task "$folder" "$shards" "${@:3}" >&2 || status=$?

# A task that finds a miscompile fails but leaves its shard. `merge` names any that are missing.
shaderstat merge "$folder"/*.jsonl -o "$output"
exit "$status"
