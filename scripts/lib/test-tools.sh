# shellcheck shell=bash
# The programs that the tests run beside pmuscope. Source suite.sh first.

install_system_test_tools() {
  apt_install groff-base linux-perf openssl python3-selenium
  command -v javac >/dev/null || apt_install default-jdk-headless
  # Only the tests that need root run the rest.
  can_be_root || return 0
  apt_install binutils chromium chromium-driver dwz iproute2 libc6-dbg libdebuginfod1 lld locales \
    libfcgi-bin musl-tools php-cli php-fpm procps redis-tools ruby tmux util-linux xz-utils
  command -v node >/dev/null || apt_install nodejs
  command -v go >/dev/null || apt_install golang-go
  command -v rustc >/dev/null || apt_install rustc
}

# The runtimes and allocators to which the remedies of `pages` are applied.
install_heap_runtimes() {
  apt_install golang-1.19-go libgoogle-perftools-dev libjemalloc-dev libmimalloc-dev musl-tools \
    php-cli ruby strace xfsprogs
  command -v javac >/dev/null || apt_install default-jdk-headless
  command -v node >/dev/null || apt_install nodejs
  # The subshell keeps these off PATH, where they would hide Debian's Go and Python.
  (
    conda_install go-nocgo=1.26
    conda_install python-freethreading=3.14
    conda_install ruff=0.16.9
  )
}

# Real programs in each language, and py-spy, which is a reference and a peer.
install_runtime_loads() {
  apt_install gunicorn linux-perf php-cli php-parser python3-flask ruby unzip
  command -v javac >/dev/null || apt_install default-jdk-headless
  command -v go >/dev/null || apt_install golang-go # for pprof
  install_dashboard_tools # for TypeScript's compiler
  (conda_install nodejs=22)
  conda_install py-spy=0.4.1
}

# The versions are those of package-lock.json.
install_dashboard_tools() {
  command -v npm >/dev/null || apt_install nodejs npm
  npm --prefix dashboards/source ci --ignore-scripts --no-audit --no-fund --loglevel=error
}
