#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}/source"

# Add default-jdk-headless if your students write Java. For JavaScript, install Node.js 18 or later from
# nodejs.org, since Ubuntu 22.04's own package is version 12.
apt-get update
apt-get install --yes build-essential ca-certificates curl python3

if ! command -v cargo >/dev/null; then
    curl --proto '=https' --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --profile minimal
    PATH=$HOME/.cargo/bin:$PATH
fi
cargo install --locked --path rps-lab --root .
bin/rps --version
