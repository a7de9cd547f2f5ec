#!/usr/bin/env bash
# Writes the site archive and the element's npm tarball, both made from dist/, to the given folder.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/env.sh

mkdir -p "$1"
output=$(cd "$1" && pwd)
site=offset-lab-site-$(node --print 'require("./package.json").version')

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
cp -R dist "$staging/$site"
cp LICENSE-* "$staging/$site"
tar -czf "$output/$site.tar.gz" -C "$staging" "$site"
echo "$output/$site.tar.gz"

# dist/ is already built, and npm before 11 runs `prepare` even when told to ignore scripts.
cp -R package.json README.md LICENSE-* dist "$staging"
cd "$staging"
npm pkg delete scripts devDependencies
echo "$output/$(npm pack --silent --pack-destination "$output")"
