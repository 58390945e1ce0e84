# shellcheck shell=bash
# What tests/support/guests needs on the host. Source common.sh and build.sh first, and
# suite.sh for run_pytest_part.

install_guest_packages() {
  require_debian_host
  install_build_packages
  apt_install qemu-system-x86 qemu-system-arm qemu-system-misc \
    binutils binutils-aarch64-linux-gnu ccache clang-16 cpio lld-16 llvm-16 rsync xz-utils
}

# For pytest. Tests with the same xdist_group mark go to one process.
# shellcheck disable=SC2034
TWO_AT_A_TIME=(--numprocesses=2 --dist=loadgroup)

# run_pytest_part ARGUMENT...: goes on after a failure, and leaves it in $parts_status.
# Status 5 says only that the user's choice of tests has none in this part.
parts_status=0
run_pytest_part() {
  apt_install python3-pytest-xdist
  # shellcheck disable=SC2034
  run_pytest_as_root "$@" || (($? == 5)) || parts_status=1
}
