#!/bin/sh
# Admits each ticket once, even across a restart. Needs jq.
# Usage: zbarcam --raw | sh gate.sh gate.pub admitted.txt
set -eu
key=$1 admitted=$2
: >> "$admitted"

# A message has several valid payloads, so it is the message that is remembered, as one line of JSON.
sigtrim verify -p "$key" --lines --json |
    jq --unbuffered -c 'if .status == "valid" then .message // {message_base64} else null end' |
    while IFS= read -r message; do
        if [ "$message" = null ]; then
            echo 'REFUSE not a valid ticket'
        elif printf '%s\n' "$message" | grep -qxFf - "$admitted"; then
            printf 'REFUSE already used: %s\n' "$message"
        else
            printf '%s\n' "$message" >> "$admitted"
            sync "$admitted"
            printf 'ADMIT %s\n' "$message"
        fi
    done
