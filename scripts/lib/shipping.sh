# shellcheck shell=bash
# What the chart, package and kubernetes suites need. Source suite.sh first.

install_helm() { conda_install kubernetes-helm=4.2.0; }

install_shipping_packages() {
  require_debian_host
  apt_install dpkg-dev file mmdebstrap
  install_helm
}
