# shellcheck shell=bash
# Builds with clang's sanitizers. Source common.sh and build.sh first.

# build_sanitized DIRECTORY SANITIZERS TARGET...
build_sanitized() {
  local directory=$1 sanitizers=$2
  shift 2
  install_build_packages
  apt_install libgtest-dev libgmock-dev libclang-rt-16-dev lld-16 llvm-16
  configure "$directory" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++-16 \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-16 -DPMUSCOPE_TESTS=ON "-DPMUSCOPE_SANITIZE=$sanitizers"
  compile "$directory" "$@"
}
