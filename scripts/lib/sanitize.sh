# shellcheck shell=bash
# Builds with clang's sanitizers, and finds the fuzzers. Source suite.sh first.

# clang 16's runtimes cannot start under the address randomisation of newer kernels.
# shellcheck disable=SC2034
STEADY_ADDRESSES=(setarch --addr-no-randomize)

# configure_sanitized DIRECTORY SANITIZERS [CMAKE_OPTION...]
configure_sanitized() {
  apt_install clang-16 libclang-rt-16-dev lld-16 llvm-16
  configure_with_tests "$1" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++-16 \
    -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-16 "-DPMUSCOPE_SANITIZE=$2" "${@:3}"
}

all_fuzzers() { basename --suffix=.cpp "$ROOT"/tests/fuzz/*_fuzz.cpp; }

# write_seeds FUZZER DIRECTORY: FUZZER.seeds has an input on each line, with printf's escapes.
# Where that cannot hold them, the script FUZZER.seeds.sh writes them.
write_seeds() {
  local seeds=$ROOT/tests/fuzz/$1.seeds line count=0
  mkdir -p "$2"
  if [[ -e $seeds.sh ]]; then
    "$seeds.sh" "$2"
  else
    while IFS= read -r line; do
      count=$((count + 1))
      printf %b "$line" >"$2/seed-$count"
    done <"$seeds"
  fi
}
