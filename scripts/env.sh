# shellcheck shell=bash
# Source this to put the tools that scripts/setup.sh installs on PATH.
export OFFSET_LAB_TOOLS="${OFFSET_LAB_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/offset-lab}"
export PATH="$OFFSET_LAB_TOOLS/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
