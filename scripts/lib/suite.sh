# shellcheck shell=bash
# What every test suite begins with.

set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
source "$ROOT/scripts/lib/build.sh"
source "$ROOT/scripts/lib/may-skip.sh"
cd "$ROOT"

# may_skip PATTERN...: in CI, any other test that skips fails.
may_skip() {
  local IFS=:
  export PMUSCOPE_MAY_SKIP="$*"
}
may_skip ''

cannot_be_root() { skip "$*"; }

# Prints why the real program cannot be tested on this kernel, or nothing if it can. This must not
# ask pmuscope itself, or a bug in pmuscope would be mistaken for a limit of the machine.
obstacle_to_bpf() {
  if ! can_be_root; then
    echo "there is neither root nor sudo"
  elif [[ ! -e /sys/kernel/btf/vmlinux ]]; then
    echo "this kernel has no BTF"
  elif ! as_root "see whether BPF is allowed" bpftool prog show &>/dev/null; then
    echo "the bpf system call is not allowed here, as in an unprivileged container"
  elif (($(nproc) < 2)); then
    echo "they need two CPUs"
  fi
}

require_bpf() {
  local obstacle
  obstacle=$(obstacle_to_bpf)
  [[ -z $obstacle ]] || skip "its tests load BPF programs, and $obstacle"
}

# Debian's pytest, whatever python3 is first on PATH.
PYTEST=(/usr/bin/python3 -B -m pytest)

# run_pytest ARGUMENT...
run_pytest() {
  apt_install python3-pytest python3-yaml
  "${PYTEST[@]}" "$@"
}

run_pytest_as_root() {
  apt_install python3-pytest python3-yaml
  as_root "run tests that load BPF programs or make namespaces" "${PYTEST[@]}" "$@"
}

# run_pytest_part ARGUMENT...: goes on after a failure, and leaves it in $parts_status.
# Status 5 says only that the user's choice of tests has none in this part.
parts_status=0
run_pytest_part() {
  apt_install python3-pytest-xdist
  # shellcheck disable=SC2034
  run_pytest_as_root "$@" || (($? == 5)) || parts_status=1
}

# The tests that cannot fail by chance, and need no server from another release of Debian.
EXACT='not accuracy and not other_servers'

# run_exact_tests ARGUMENT...: without root or BPF, only those that need neither.
run_exact_tests() {
  local obstacle
  obstacle=$(obstacle_to_bpf)
  if [[ -z $obstacle ]]; then
    run_pytest_as_root -m "$EXACT" "$@"
  else
    leave_out "the tests that load BPF programs: $obstacle"
    run_pytest -m "$EXACT and unprivileged" "$@"
  fi
}
