#!/usr/bin/env bash
# Runs every ```tiger block of the given Markdown pages as p.tig. An ```input block after it is its
# standard input. An ```output block after it is the expected output of compiler and program, errors
# included; without one, both must exit 0. A ```c block after it is linked with it, and with libm.
# usage: run-code-blocks.sh DTIGER WORK_DIRECTORY PAGE...
set -euo pipefail
dtiger=$1 work_directory=$2
shift 2
rm -rf "$work_directory"
mkdir -p "$work_directory"

# Each program gets a directory named after its page and line.
WORK_DIRECTORY=$work_directory awk '
  FNR == 1 { directory = ""; page = FILENAME; sub(/.*\//, "", page) }
  /^```/ && in_block { in_block = 0; close(file); file = ""; next }
  /^```/ {
    in_block = 1
    if ($0 == "```tiger") {
      directory = page "-" FNR
      system("mkdir \"$WORK_DIRECTORY/" directory "\"")
      file = "p.tig"
    } else if (directory != "" && ($0 == "```input" || $0 == "```output")) file = substr($0, 4)
    else if (directory != "" && $0 == "```c") file = "helper.c"
    else directory = ""
    if (file != "") printf "" > (file = ENVIRON["WORK_DIRECTORY"] "/" directory "/" file)
    next
  }
  file != "" { print > file }
' "$@"

compile_and_run_program() {
  local c_inputs=()
  [[ ! -e helper.c ]] || c_inputs=(helper.c -lm)
  "$dtiger" p.tig "${c_inputs[@]}" -o p && ./p <input
}

for directory in "$work_directory"/*; do
  echo "checking ${directory##*/}"
  cd "$directory"
  touch input
  if [[ -e output ]]; then
    diff -u output <(compile_and_run_program 2>&1)
  else
    compile_and_run_program
  fi
done
