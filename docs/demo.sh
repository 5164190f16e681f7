#!/bin/sh
# Signs, truncates, verifies and expands, then makes a ticket, in a scratch folder.
# `make demo` runs it.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

say() { printf '\n# %s\n' "$1"; }
show() { printf '$ %s\n' "$1"; eval "$1"; }

say 'A key pair, and a standard Ed25519 signature'
show 'sigtrim keygen -o gate'
show 'echo "release 1.4.2" > app.txt'
show 'sigtrim sign -k gate.key app.txt -f raw -o full.sig'

say 'Anyone can cut it, with no key'
show 'sigtrim truncate -a ed25519 -t 32 full.sig -f raw -o app.txt.sig'
show 'wc -c < full.sig; wc -c < app.txt.sig'

say 'Verifying recovers the missing bytes'
show 'sigtrim verify -p gate.pub app.txt'
show 'sigtrim expand -p gate.pub app.txt -f raw | cmp - full.sig'
echo 'The expanded signature is the original, byte for byte.'

say 'A changed file fails'
show 'echo "and more" >> app.txt'
show '! sigtrim verify -p gate.pub app.txt'

say 'A ticket: the message and its signature in one QR code'
show 'sigtrim sign -k gate.key -m "SEAT 14C" -t auto --qr -'

say 'The same code as an image, and back to a verified message'
show 'sigtrim sign -k gate.key -m "SEAT 14C" -t auto --qr ticket.png > /dev/null'
show 'sigtrim verify -p gate.pub --qr ticket.png'
