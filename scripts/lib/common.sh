# shellcheck shell=bash
# Shared by every script: locations, privilege and package installation.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export PMUSCOPE_CACHE=${PMUSCOPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmuscope}
export PMUSCOPE_BUILD=${PMUSCOPE_BUILD:-$ROOT/build}
export PATH=$PATH:/usr/sbin:/sbin

say() { printf '==> %s\n' "$*" >&2; }

die() {
  say "$*"
  exit 1
}

# leave_out WHAT: notes a part of a suite that cannot run here. In CI everything must run.
leave_out() {
  [[ -z ${CI:-} ]] || die "CI cannot leave out $*"
  say "leaving out $*"
  echo "$*" >>"${PMUSCOPE_LEFT_OUT:-/dev/null}"
}

# skip REASON: ends a suite that cannot run here.
SKIPPED_STATUS=77
skip() {
  leave_out "the whole suite: $*"
  exit $SKIPPED_STATUS
}

# Whether this runs as root or can use sudo. The answer is cached, so that sudo asks only once.
can_be_root() {
  ((EUID != 0)) || return 0
  if [[ -z ${PMUSCOPE_HAS_SUDO:-} ]]; then
    export PMUSCOPE_HAS_SUDO=no
    command -v sudo >/dev/null || return 1
    say "checking that sudo may be used, to install packages and to load BPF programs"
    if sudo true; then PMUSCOPE_HAS_SUDO=yes; fi
  fi
  [[ $PMUSCOPE_HAS_SUDO == yes ]]
}

# as_root REASON COMMAND...
as_root() {
  local reason=$1
  shift
  if ((EUID == 0)); then
    "$@"
  elif can_be_root; then
    say "using sudo to $reason"
    sudo --preserve-env=CI,PMUSCOPE_CACHE,PMUSCOPE_BUILD,PMUSCOPE_MAY_SKIP,PMUSCOPE_ALL_IN_GUESTS,NODE_NAME env "PATH=$PATH" "$@"
  else
    cannot_be_root "it takes root or sudo to $reason"
  fi
}

# cannot_be_root MESSAGE: the test suites replace this, since they can continue without root.
cannot_be_root() { die "$*"; }

# installed PACKAGE...: whether all of the packages are installed.
installed() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || return 1
  done
}

# apt_version PACKAGE: the upstream version that is installed, or else would be. Empty if none.
apt_version() {
  if installed "$1"; then
    dpkg-query -W -f '${Version}\n' "$1"
  else
    LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p'
  fi | sed -E 's/^[0-9]+://; s/-[^-]*$//'
}

# The lock keeps suites that run in parallel from using apt at the same time.
APT_GET=(flock --close /etc/apt apt-get)

apt_update() {
  # Without root, use the package lists as they are.
  if [[ -z ${PMUSCOPE_APT_UPDATED:-} ]] && can_be_root; then
    as_root "update the package lists" "${APT_GET[@]}" update -qq >&2
  fi
  export PMUSCOPE_APT_UPDATED=1
}

# apt_install PACKAGE...: installs those that are missing.
apt_install() {
  local package missing=()
  command -v apt-get >/dev/null || die "this script needs apt; elsewhere, install the equivalents of: $*"
  for package; do installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  apt_update
  as_root "install ${missing[*]}" env DEBIAN_FRONTEND=noninteractive \
    "${APT_GET[@]}" install -qq -y -o DPkg::Lock::Timeout=300 --no-install-recommends "${missing[@]}" >/dev/null
}

# apt_unpack PACKAGE...: puts servers' programs on PATH without installing the packages, which
# would start them as system services.
apt_unpack() {
  local package directory
  for package; do
    directory=$PMUSCOPE_CACHE/unpacked/$package
    if [[ ! -d $directory/root ]]; then
      say "unpacking $package into $directory"
      apt_update
      mkdir -p "$directory"
      (cd "$directory" && rm -f ./*.deb && apt-get download -qq "$package" 2>/dev/null &&
        dpkg-deb -x ./*.deb partial && mv partial root && rm ./*.deb) || die "cannot download $package"
    fi
    PATH=$directory/root/usr/bin:$PATH
  done
}

unpack_prometheus() {
  apt_unpack prometheus
  # Debian 13 has promtool in a package of its own.
  [[ -x $PMUSCOPE_CACHE/unpacked/prometheus/root/usr/bin/promtool ]] || apt_unpack promtool
}

# Guests and clean roots take their packages from the mirror that the host's package lists name.
require_debian_host() {
  if [[ $(uname -m) != x86_64 ]] || ! grep -qs '^ID=debian' /etc/os-release; then
    skip "this suite needs an x86_64 Debian host"
  fi
  [[ -n $(apt-get indextargets 'Label: Debian') ]] || apt_update
}

# conda_install PACKAGE=VERSION...: puts programs that Debian lacks on PATH, from conda-forge.
conda_install() {
  local prefix=$PMUSCOPE_CACHE/conda/${1/=/-}
  if [[ ! -e $prefix/.complete ]]; then
    command -v micromamba >/dev/null || skip "install micromamba, which fetches $* from conda-forge"
    say "installing $* into $prefix"
    mkdir -p "$PMUSCOPE_CACHE/conda"
    flock --close "$PMUSCOPE_CACHE/conda" micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >&2
    touch "$prefix/.complete"
  fi
  PATH=$prefix/bin:$PATH
}
