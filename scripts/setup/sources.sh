# shellcheck shell=bash
# The places a tool can come from. Each from_* fails quietly when its source is not at hand.

say() { echo "setup: $*" >&2; }
have() { command -v "$1" >/dev/null; }
stop() { say "$*"; exit 1; }

# at_least MINIMUM COMMAND...: the first version number that COMMAND prints is MINIMUM or later.
at_least() {
  local minimum=$1 found
  shift
  found=$("$@" 2>&1) || return 1
  [[ $found =~ [0-9]+(\.[0-9]+)* ]] || return 1
  printf '%s\n' "$minimum" "${BASH_REMATCH[0]}" | sort -CV
}

# expose FOLDER PROGRAMS: only the named programs reach PATH, not their dependencies.
expose() {
  local program
  for program in $2; do
    [[ -x $1/$program ]] || return 1
    ln -sf "$1/$program" "$OFFSET_LAB_TOOLS/bin/$program"
  done
}

# from_conda PROGRAMS PACKAGE...
from_conda() {
  have micromamba || return 1
  local programs=$1 prefix="$OFFSET_LAB_TOOLS/conda/${1%% *}"
  shift
  say "installing $* from conda-forge into $prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" &&
    expose "$prefix/bin" "$programs"
}

# from_apt PACKAGE...
from_apt() {
  have apt-get || return 1
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  if ((EUID != 0)); then
    have sudo || return 1
    apt=(sudo "${apt[@]}")
  fi
  say "running ${apt[*]} install $*"
  "${apt[@]}" update || say "could not refresh the package lists; trying the old ones"
  "${apt[@]}" install --yes --no-install-recommends "$@" >/dev/null
}

# from_brew ARGUMENT...
from_brew() {
  have brew || return 1
  say "running brew install $*"
  brew install "$@"
}

# from_cargo CRATE ARGUMENT...: unoptimised, because it compiles in a fraction of the time.
from_cargo() {
  have cargo || return 1
  say "compiling $1 into $OFFSET_LAB_TOOLS; this takes a few minutes, once"
  CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --force --debug --root "$OFFSET_LAB_TOOLS" "$@"
}

# need CHECK ADVICE SOURCE...: tries each source, a shell command, until CHECK passes.
need() {
  local check=$1 advice=$2 source
  shift 2
  eval "$check" && return
  for source in "$@"; do
    eval "$source" || continue
    hash -r
    eval "$check" && return
  done
  stop "could not install $advice, then run this again."
}
