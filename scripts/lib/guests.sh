# shellcheck shell=bash
# What tests/support/guest.py needs on the host. Source common.sh and build.sh first.

install_guest_packages() {
  [[ $(uname -m) == x86_64 ]] || skip "the guests need an x86_64 host"
  install_build_packages
  apt_install qemu-system-x86 qemu-system-arm qemu-system-misc debian-archive-keyring \
    binutils ccache cpio lld-16 rsync xz-utils
  # The guests' packages come from the mirror that the host's package lists name.
  [[ -n $(apt-get indextargets 'Label: Debian') ]] || apt_update
  [[ -n $(apt-get indextargets 'Label: Debian') ]] || skip "the guests need a Debian host"
}
