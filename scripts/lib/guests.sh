# shellcheck shell=bash
# What tests/support/guests needs on the host. Source common.sh and build.sh first.

install_guest_packages() {
  require_debian_host
  install_build_packages
  apt_install qemu-system-x86 qemu-system-arm qemu-system-misc \
    binutils ccache clang-16 cpio lld-16 rsync xz-utils
}
