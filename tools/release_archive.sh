#!/usr/bin/env bash
# Writes the release archive of the commit that is checked out, and prints its line for `sha256sum`.
# Usage: tools/release_archive.sh FOLDER
set -euo pipefail
folder=$(cd "${1:?usage: tools/release_archive.sh FOLDER}" && pwd)
cd "$(dirname "${BASH_SOURCE[0]}")/.."

name=rules_opgen-$(git show HEAD:MODULE.bazel | sed -n 's/^    version = "\(.*\)",$/\1/p')
git archive --prefix="$name/" HEAD | gzip --no-name >"$folder/$name.tar.gz"
cd "$folder"
sha256sum "$name.tar.gz"
