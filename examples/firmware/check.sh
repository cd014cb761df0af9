#!/usr/bin/env bash
# Builds the charger for three microcontrollers and runs it and the timer's test on each in QEMU.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=examples/firmware/tools.sh
source tools.sh

use_rust "${BOARDS[@]}"
use_qemu

failed=0
for target in "${BOARDS[@]}"; do
  if ! cross build "$target"; then
    printf '%-28s FAILED to build\n' "$target"
    failed=1
    continue
  fi
  image=$(image "$target" charger)
  result=ok
  log=$({ emulate "$target" "$image" && emulate "$target" "$(image "$target" late_ticks)"; } 2>&1) || {
    result="FAILED with status $?"
    failed=1
    echo "$log" >&2
  }
  printf '%-28s %s, flash %d B, static RAM %d B\n' \
    "$target" "$result" "$(flash "$image")" "$(ram "$image")"
done
exit "$failed"
