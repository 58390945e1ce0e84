# shellcheck shell=bash
# What tests/support/guests needs on the host. Source common.sh and build.sh first.

install_guest_packages() {
  require_debian_host
  install_build_packages
  apt_install qemu-system-x86 qemu-system-arm qemu-system-misc \
    binutils binutils-aarch64-linux-gnu ccache clang-16 cpio lld-16 llvm-16 rsync xz-utils
}

# For pytest. Tests with the same xdist_group mark go to one process.
# shellcheck disable=SC2034
TWO_AT_A_TIME=(--numprocesses=2 --dist=loadgroup)
