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

# unconfined PROGRAM: it is there, and is neither a snap nor a script that starts one.
# A snap can read neither the tools folder nor the tests' temporary files.
unconfined() {
  local path
  path=$(command -v "$1") || return 1
  [[ $path != /snap/* && $(readlink -f "$path") != */bin/snap ]] && ! grep -Iqs /snap/bin/ "$path"
}

# wrap NAME PROGRAM: puts PROGRAM on PATH as NAME. Unlike a link, this lets it find the files beside it.
wrap() {
  rm -f "$OFFSET_LAB_TOOLS/bin/$1"
  printf '#!/usr/bin/env bash\nexec %q "$@"\n' "$2" >"$OFFSET_LAB_TOOLS/bin/$1"
  chmod +x "$OFFSET_LAB_TOOLS/bin/$1"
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

# apt_get ARGUMENT...
apt_get() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "running ${apt[*]} $*"
  "${apt[@]}" "$@" >/dev/null
}

apt_ready() {
  have apt-get && { ((EUID == 0)) || have sudo; } || return 1
  [[ -z ${apt_refreshed:-} ]] || return 0
  apt_refreshed=true
  apt_get update || say "could not refresh the package lists; trying the old ones"
}

# from_apt PACKAGE...
from_apt() {
  apt_ready && apt_get install --yes --no-install-recommends "$@"
}

# apt_offers PACKAGE MINIMUM: in that version or later, and not as a stub that installs a snap.
apt_offers() {
  apt_ready || return 1
  local version
  version=$(LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}//p')
  [[ $version != *snap* ]] && at_least "$2" echo "$version"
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

# download URL FILE
download() {
  have curl || from_apt curl ca-certificates || return 1
  say "downloading $1"
  curl --fail --silent --show-error --location --proto '=https' --connect-timeout 20 --create-dirs --output "$2" "$1"
}

# from_makers NAME URL: unpacks an archive of the makers' own into makers/NAME in the tools folder.
from_makers() {
  local home="$OFFSET_LAB_TOOLS/makers/$1"
  rm -rf "$home"
  download "$2" "$home/archive" || return 1
  if [[ $2 == *.zip ]]; then
    { have unzip || from_apt unzip; } && unzip -qj "$home/archive" -d "$home"
  else
    tar -xf "$home/archive" -C "$home" --strip-components=1
  fi && rm "$home/archive"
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
