#!/usr/bin/env bash
# Builds the charger for three microcontrollers and runs it on each in QEMU, polled and sleeping,
# with the timer's test.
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
  for name in charger late_ticks sleeping; do
    log=$(emulate "$target" "$(image "$target" "$name")" 2>&1) || {
      result="FAILED in $name with status $?"
      failed=1
      echo "$log" >&2
    }
  done
  printf '%-28s %s, flash %d B, static RAM %d B\n' \
    "$target" "$result" "$(flash "$image")" "$(ram "$image")"
  if [[ $result == ok ]]; then echo "  ${log##*$'\n'}"; fi
done
exit "$failed"
