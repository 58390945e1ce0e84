# shellcheck shell=bash
# The programs that the tests run beside pmuscope. Source suite.sh first.

# The tests that can run without root need only the first two.
install_system_test_tools() {
  apt_install groff-base python3-selenium
  can_be_root || return 0
  apt_install binutils chromium chromium-driver iproute2 libc6-dbg linux-perf lld locales \
    openssl procps redis-tools tmux util-linux xz-utils
  command -v node >/dev/null || apt_install nodejs
  command -v go >/dev/null || apt_install golang-go
  command -v rustc >/dev/null || apt_install rustc
  command -v javac >/dev/null || apt_install default-jdk-headless
}

# The versions are those of package-lock.json.
install_dashboard_tools() {
  command -v npm >/dev/null || apt_install nodejs npm
  npm --prefix dashboards/source ci --ignore-scripts --no-audit --no-fund --loglevel=error
}
