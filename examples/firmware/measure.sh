#!/usr/bin/env bash
# Weighs each tree against its hand-written equal on Cortex-M0, and fails past a limit. Also
# weighs what sleeping adds to the charger.
# With --write, also puts these figures and those of check.sh into the manual.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=examples/firmware/tools.sh
source tools.sh

[[ $* == '' || $* == --write ]] || fail "usage: measure.sh [--write]"
PAIRS=(guard bare_guard charger)
# The most flash that a tree may take, in percent of the hand-written version's.
declare -A LIMITS=([guard]=110 [charger]=131) FLASH RAM STACK

use_rust "${BOARDS[@]}"
use_qemu

names=("${PAIRS[@]/%/_tree}" "${PAIRS[@]/%/_by_hand}" charger_scheduled polled_loop sleeping_loop)
cross build "$M0" -p proofs --features run "${names[@]/#/--bin=}"
for name in "${names[@]}"; do
  report=$(emulate "$M0" "$(image "$M0" "$name")")
  read -r "RAM[$name]" "STACK[$name]" <<<"$report"
done
cross build "$M0" -p proofs --bin=empty "${names[@]/#/--bin=}"
for name in "${names[@]}"; do
  FLASH[$name]=$(($(flash "$(image "$M0" "$name")") - $(flash "$(image "$M0" empty)")))
done

table="| Bytes | Flash: tree | by hand | ratio | RAM: tree | by hand | Stack: tree | by hand |
|---|--:|--:|--:|--:|--:|--:|--:|"
misses=()
for pair in "${PAIRS[@]}"; do
  tree=${pair}_tree hand=${pair}_by_hand
  ratio=$(awk "BEGIN { printf \"%.2f\", ${FLASH[$tree]} / ${FLASH[$hand]} }")
  table+=$'\n'"| ${pair/_/ } | ${FLASH[$tree]} | ${FLASH[$hand]} | ${ratio}x"
  table+=" | ${RAM[$tree]} | ${RAM[$hand]} | ${STACK[$tree]} | ${STACK[$hand]} |"
  if [[ -v LIMITS[$pair] ]] && ((FLASH[$tree] * 100 > FLASH[$hand] * LIMITS[$pair])); then
    misses+=("$pair is past ${LIMITS[$pair]}% of the hand-written flash.")
  fi
done
table+=$'\n\n'"Built by $(rustc --version | cut -d' ' -f1,2)."

sleeping="| Bytes | Flash: polled | sleeping | RAM: polled | sleeping | Stack: polled | sleeping |
|---|--:|--:|--:|--:|--:|--:|"
# sleeping_row TITLE POLLED SLEEPING
sleeping_row() {
  sleeping+=$'\n'"| $1 | ${FLASH[$2]} | ${FLASH[$3]} | ${RAM[$2]} | ${RAM[$3]}"
  sleeping+=" | ${STACK[$2]:--} | ${STACK[$3]:--} |"
}
sleeping_row 'the tick' charger_tree charger_scheduled
sleeping_row 'the whole loop' polled_loop sleeping_loop
printf '%s\n\n%s\n' "$table" "$sleeping"

# write PAGE NAME TEXT: replaces what stands between the comments `NAME` and `/NAME` in that page.
write() {
  local page path=../../docs/$1 start="<!-- $2 -->" end="<!-- /$2 -->"
  page=$(<"$path")
  [[ $page == *"$start"*"$end"* ]] || fail "docs/$1 has no place for $2"
  printf '%s\n' "${page%%"$start"*}$start" "$3" "$end${page#*"$end"}" >"$path"
}

if [[ $* == --write ]]; then
  boards=$(./check.sh)
  write embedded.md measure.sh "$table"
  write embedded.md sleeping "$sleeping"
  write reference/firmware-checks.md check.sh $'```text\n'"$boards"$'\n```'
fi
((${#misses[@]} == 0)) || fail "${misses[*]}"
