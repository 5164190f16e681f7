#!/bin/sh
# Installs sigtrim as a user would, and runs its main job outside the checkout.
# Usage: tests/install.sh package|git. The git route installs the last commit.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
# Sharing the folder shares the dependencies with the release build.
target=$(cd "$project" && mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

case ${1:-} in
package)
    cargo package --locked --no-verify --allow-dirty --manifest-path "$project/Cargo.toml" --target-dir packed
    # With the old dates of the archive, cargo could take an earlier build for this one.
    tar -xmzf packed/package/sigtrim-*.crate
    set -- --path sigtrim-*
    ;;
git) set -- --git "file://$project" sigtrim ;;
*)
    echo "usage: $0 package|git" >&2
    exit 2
    ;;
esac
cargo install --locked --root installed --target-dir "$target" "$@"

sigtrim=$scratch/installed/bin/sigtrim
echo contents >app.tar
sha256sum app.tar >SHA256SUMS
"$sigtrim" keygen -o release
RELEASE_KEY=$(cat release.key) "$sigtrim" sign -k env://RELEASE_KEY -t 32 SHA256SUMS
verdict=$("$sigtrim" verify -p release.pub --check SHA256SUMS)
test "$verdict" = "app.tar: OK"
echo changed >app.tar
status=0
"$sigtrim" verify -p release.pub --check SHA256SUMS >/dev/null || status=$?
test "$status" = 1
echo "The installed sigtrim works."
