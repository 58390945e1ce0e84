# shellcheck shell=bash
# What the tests of stat, diff, top and hot run beside pmuscope. Source common.sh first.

install_tool_test_packages() {
  apt_install binutils linux-perf lld tmux util-linux xz-utils
  command -v node >/dev/null || apt_install nodejs
  command -v go >/dev/null || apt_install golang-go
}
