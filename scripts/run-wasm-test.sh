#!/usr/bin/env bash
# Cargo's runner for wasm32: runs one test binary in headless Chromium.
set -euo pipefail
scripts=$(dirname "$0")
# shellcheck source=scripts/env.sh
source "$scripts/env.sh"

capabilities=$(mktemp)
trap 'rm -f "$capabilities"' EXIT
node "$scripts/print-webdriver-json.js" >"$capabilities"

CHROMEDRIVER=${CHROMEDRIVER:-$(command -v chromedriver)} \
  WASM_BINDGEN_USE_BROWSER=1 \
  WASM_BINDGEN_TEST_WEBDRIVER_JSON=$capabilities \
  WASM_BINDGEN_TEST_TIMEOUT=${WASM_BINDGEN_TEST_TIMEOUT:-300} \
  WASM_BINDGEN_TEST_DRIVER_TIMEOUT=${WASM_BINDGEN_TEST_DRIVER_TIMEOUT:-60} \
  wasm-bindgen-test-runner "$@"
