# shellcheck shell=bash
# Installs the build's packages and runs CMake. Source common.sh first.

mapfile -t LIBRARY_PACKAGES < <(grep -v '^#' "$ROOT/scripts/lib/library-packages.txt")

# The tests build this code three times: here, in a clone and in the image. ccache makes that once.
# The last two only read the cache, so every object in it has passed -Werror.
export CCACHE_BASEDIR=$ROOT CCACHE_IGNOREOPTIONS=-Werror

# install_build_packages [ARCHITECTURE]: by default, for this machine's.
# shellcheck disable=SC2120
install_build_packages() {
  command -v apt-get >/dev/null ||
    die "this script needs apt. Build with CMake, or use the container image: see docs/install.md."
  local bpftool=bpftool clang=clang-16 libbpf packages
  # Ubuntu ships bpftool inside its kernel tools.
  if grep -qs '^ID=ubuntu' /etc/os-release; then bpftool=linux-tools-generic; fi
  packages=(g++ cmake ninja-build pkgconf "$bpftool" "${LIBRARY_PACKAGES[@]}")
  if [[ -n ${1:-} && $1 != $(dpkg --print-architecture) ]]; then
    as_root "add $1 to apt" dpkg --add-architecture "$1"
    packages=(g++ "crossbuild-essential-$1" cmake ninja-build pkgconf "pkgconf:$1" "$bpftool" "${LIBRARY_PACKAGES[@]/%/:$1}")
  fi
  installed "${packages[@]}" || apt_update

  # Check libbpf before installing anything, since the releases that fail here lack other packages
  # too.
  libbpf=$(apt_version libbpf-dev)
  dpkg --compare-versions "$libbpf" ge 1.0 ||
    die "pmuscope needs libbpf 1.0 or later, and this system has ${libbpf:-none}." \
      "Build it on Debian 12 or 13, or use the container image: see docs/install.md."

  # Most tests run the BPF programs as clang 16 compiles them. Debian 13 has only newer ones.
  [[ -n $(apt_version "$clang") ]] || clang=clang
  apt_install "$clang" "${packages[@]}"
}

# configure DIRECTORY [CMAKE_OPTION...]: locks the directory, since two suites may share it.
configure() {
  local directory=$1 generator=()
  shift
  [[ -e $directory/CMakeCache.txt ]] || generator=(-G Ninja)
  mkdir -p "$directory"
  flock --close "$directory" cmake -S "$ROOT" -B "$directory" "${generator[@]}" --log-level=WARNING "$@" >/dev/null
}

# compile DIRECTORY [TARGET...]
compile() {
  local directory=$1
  shift
  flock --close "$directory" \
    cmake --build "$directory" --parallel "${PMUSCOPE_JOBS:-$(nproc)}" --target "${@:-all}" >&2
}

# configure_with_tests DIRECTORY [CMAKE_OPTION...]
configure_with_tests() {
  local libraries
  mapfile -t libraries < <(grep -v '^#' "$ROOT/scripts/lib/test-library-packages.txt")
  install_build_packages
  apt_install ccache "${libraries[@]}"
  configure "$1" -DPMUSCOPE_TESTS=ON -DPMUSCOPE_WERROR=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "${@:2}"
}

# build_with_tests [TARGET...]: the release build and its test programs, in $PMUSCOPE_BUILD.
build_with_tests() {
  configure_with_tests "$PMUSCOPE_BUILD"
  compile "$PMUSCOPE_BUILD" "$@"
}
