#!/bin/sh
# Checks the assumptions of docs/protocol.md against UNSANDBOX_API_URL, with the keys that un finds.
# It runs about ten short jobs, one session and one service, and removes what it makes.
# Usage: check.sh PATH_TO_UN
# shellcheck disable=SC2016,SC2317  # the sandbox expands the quoted text; check calls the functions
set -u
un=$1
: "${UNSANDBOX_API_URL:?set it to the service that is to be checked, which may charge for this}"

scratch=$(mktemp -d)
service=un-check-$(od -An -N6 -tx1 /dev/urandom | tr -d ' ')
service_made=
failures=0

clean_up() {
    if [ -n "$service_made" ] && ! "$un" service --destroy "$service" -y >/dev/null; then
        echo "FAIL the service $service is left; remove it with: un service --destroy $service"
        failures=$((failures + 1))
    fi
    rm -rf "$scratch"
    [ "$failures" -eq 0 ] || exit 1
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

# check WORDS EXPECTED COMMAND...: EXPECTED is the command's stdout, a space, and its exit status.
check() {
    words=$1 expected=$2
    shift 2
    got=$("$@" 2>"$scratch/stderr" </dev/null)
    got="$got $?"
    if [ "$got" = "$expected" ]; then
        echo "ok   $words"
    else
        echo "FAIL $words: expected '$expected', got '$got'"
        sed 's/^/     /' "$scratch/stderr"
        failures=$((failures + 1))
    fi
}

long_output() {
    "$un" -s bash 'seq 200000' | tail -n 1
}

raw_bytes() {
    "$un" -s bash 'printf "a\0\377"' | od -An -tx1 | tr -d ' '
}

artifact() {
    "$un" -o "$scratch/saved" -s bash 'mkdir -p /tmp/artifacts; echo made >/tmp/artifacts/a.txt' &&
        cat "$scratch/saved/a.txt"
}

cancelled_job() {
    id=$("$un" --async -s bash 'sleep 50') && "$un" jobs --cancel "$id" >/dev/null &&
        "$un" jobs --get "$id" | grep '^Status'
}

vault() {
    "$un" service env set "$service" -e 'A=one "two" #three' >/dev/null &&
        "$un" service env export "$service"
}

"$un" doctor || exit
echo sent >"$scratch/input.txt"

check "a failing program gives its output and code" "hi 3" "$un" -s bash 'echo hi; exit 3'
check "variables and UTF-8 arrive" "é 0" "$un" -e A=é -s bash 'echo $A'
check "input files land in /tmp/input" "sent 0" "$un" -f "$scratch/input.txt" -s bash 'cat /tmp/input/*'
check "long output is whole" "200000 0" long_output
check "output that is not UTF-8 is unchanged" "6100ff 0" raw_bytes
check "files in /tmp/artifacts come back" "made 0" artifact
check "the time limit is reported as one" " 5" "$un" -t 1 -s bash 'sleep 20'
check "a long job is queued and polled" "polled 0" "$un" -t 61 -s bash 'echo polled'
check "a job can be cancelled" "Status: cancelled 0" cancelled_job
check "a session's terminal carries a shell" "/tmp 0" "$un" session -c 'cd /tmp' -c pwd

service_made=yes
if "$un" service --name "$service" -n zerotrust >/dev/null; then
    check "a service runs commands" "there 0" "$un" sandbox exec "$service" -- echo there
    check "a vault keeps values as they are" 'A="one \"two\" #three" 0' vault
else
    echo "FAIL a service can be created"
    failures=$((failures + 1))
    "$un" service --info "$service" >/dev/null 2>&1 || service_made=
fi
exit 0
