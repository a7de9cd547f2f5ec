#!/usr/bin/env bash
# Runs Trunk with the given arguments. A release build also drops the builder's paths from the wasm.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/env.sh

if [[ " $* " == *" --release "* ]]; then
  # Panic messages name source files. The registry's folder exists only after a fetch.
  cargo fetch --quiet
  # Wider loads and stores make the copying of small structs shorter.
  read -ra flags <<<"${RUSTFLAGS:-} -Ctarget-feature=+simd128"
  for folder in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/* "$(rustc --print sysroot)"; do
    flags+=("--remap-path-prefix=$folder=")
  done
  CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "${flags[*]}")
  export CARGO_ENCODED_RUSTFLAGS
fi

# Trunk accepts only true or false here, while the convention is any value at all.
[[ -z ${NO_COLOR:-} ]] || export NO_COLOR=true
exec trunk --skip-version-check "$@"
