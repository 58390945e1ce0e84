#!/usr/bin/env bash
# Writes small libraries into the directory $1: of both word sizes and byte orders, and stripped.
set -euo pipefail

code='
static int twice(int x) { return 2 * x; }
int __square(int x) { return x * x + twice(x); }
int square(int x) __attribute__((alias("__square")));'
for target in x86_64 i386 aarch64_be; do
  clang-16 --target="$target-linux-gnu" -xc - -shared -nostdlib -fuse-ld=lld-16 -fno-ident \
    -fno-asynchronous-unwind-tables -Wl,--build-id,--hash-style=gnu,-znorelro \
    -o "$1/seed-$target" <<<"$code"
done
llvm-strip-16 -o "$1/seed-stripped" "$1/seed-x86_64"
