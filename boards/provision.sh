#!/bin/sh
# Usage: boards/provision.sh build/boards/NAME OUTPUT.hex [ANCHORS.pem]
# Makes one device's settings page, to flash beside the firmware. It reads UNSANDBOX_PUBLIC_KEY,
# UNSANDBOX_SECRET_KEY and DEVICE_TIME_SERVER, and optionally DEVICE_HOST and DEVICE_PORT. Without
# ANCHORS.pem, the device trusts the default anchors of its firmware.
set -eu

fail() {
    echo "provision.sh: $1" >&2
    exit 1
}

# Prints a variable as a C string, or fails if it could be anything else.
quoted() {
    case $2 in
    '') fail "set $1" ;;
    *[!A-Za-z0-9._-]*) fail "$1 may hold only letters, digits, '.', '_' and '-'" ;;
    esac
    printf '"%s"' "$2"
}

[ $# -eq 2 ] || [ $# -eq 3 ] || fail "usage: $0 build/boards/NAME OUTPUT.hex [ANCHORS.pem]"
[ -f "$1/board.env" ] || fail "$1 is no built board; run make firmware"
# shellcheck source=/dev/null
. "$1/board.env"

public_key=$(quoted UNSANDBOX_PUBLIC_KEY "${UNSANDBOX_PUBLIC_KEY-}")
secret_key=$(quoted UNSANDBOX_SECRET_KEY "${UNSANDBOX_SECRET_KEY-}")
time_server=$(quoted DEVICE_TIME_SERVER "${DEVICE_TIME_SERVER-}")
host=$(quoted DEVICE_HOST "${DEVICE_HOST:-api.unsandbox.com}")
port=${DEVICE_PORT:-443}
case $port in
0* | *[!0-9]* | ??????*) port=65536 ;;
esac
[ "$port" -le 65535 ] || fail "DEVICE_PORT must be from 1 to 65535"

umask 077
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

echo '#include "settings.h"' >"$scratch/settings.c"
anchors='{ 0 }'
if [ $# -eq 3 ]; then
    # After a byte order mark, brssl would miss the certificate.
    LC_ALL=C sed 's/^\xef\xbb\xbf//' <"$3" >"$scratch/anchors.pem"
    (cd "$scratch" && "$BRSSL" ta -q anchors.pem >>settings.c) ||
        fail "$3 holds no usable certificate"
    anchors='{ TAs, TAs_NUM }'
fi
cat >>"$scratch/settings.c" <<END
const settings_page settings = {
    SETTINGS_MARK, $public_key, $secret_key, $host, $port, $time_server, $anchors
};
END

# shellcheck disable=SC2086 # a list of words
"${TOOLS}gcc" $SETTINGS_FLAGS "$scratch/settings.c" -o "$scratch/settings.elf"
"${TOOLS}objcopy" -O ihex "$scratch/settings.elf" "$2"
