# shellcheck shell=bash
# What the package and kubernetes suites both need. Source common.sh first.

install_shipping_packages() {
  require_debian_host
  apt_install dpkg-dev file mmdebstrap
  conda_install helm kubernetes-helm=4
}
