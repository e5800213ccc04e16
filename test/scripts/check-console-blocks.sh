#!/usr/bin/env bash
# Checks the listings and diagrams of a Markdown page. Its ```tiger block is p.tig. Each `$` line of
# a ```console block is run, and its output must be the rest of the block. An SVG file that the
# commands write must contain the same labels as the one in the directory named after the page.
# WORK_DIRECTORY receives the regenerated page and diagrams.
# usage: check-console-blocks.sh PAGE WORK_DIRECTORY
set -euo pipefail
page=$(realpath "$1") work_directory=$2
rm -rf "$work_directory"
mkdir -p "$work_directory"
cd "$work_directory"
awk '/^```/ { in_block = $0 == "```tiger"; next } in_block' "$page" >p.tig

block=
while IFS= read -r line; do
  [[ $line != '```'* ]] || block=${line#'```'}
  if [[ $block == console && $line == '$ '* ]]; then
    printf '%s\n' "$line"
    bash -c "${line#'$ '}" </dev/null 2>&1 | expand
  elif [[ $block != console || $line == '```'* ]]; then
    printf '%s\n' "$line"
  fi
done <"$page" >"${page##*/}"
diff -u "$page" "${page##*/}"

# The layout differs between versions of Graphviz.
get_labels() { sed -n 's/^<text[^>]*>//p' "$1" | sort; }
shopt -s nullglob
for diagram in *.svg; do
  diff -u <(get_labels "${page%.md}/$diagram") <(get_labels "$diagram")
done
