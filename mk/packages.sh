#!/bin/sh
# Usage: packages.sh check|install STAMP PACKAGE...
# Names the Debian packages that are missing, then fails (check) or installs them (install).
# STAMP is created, and touched again after an installation.
set -eu

action=$1 stamp=$2
shift 2
[ -e "$stamp" ] || touch "$stamp"

# On another system the tools are the user's to provide.
command -v dpkg-query >/dev/null || exit 0

# shellcheck disable=SC2016 # dpkg-query expands these
installed=$(dpkg-query -W -f '${Package}:${db:Status-Status} ' "$@" 2>/dev/null || true)
missing=
for package; do
    case " $installed" in
    *" $package:installed "*) ;;
    *) missing="$missing $package" ;;
    esac
done
[ -n "$missing" ] || exit 0

if [ "$action" = check ]; then
    echo "Missing Debian packages. Install them with: sudo apt-get install$missing" >&2
    exit 1
fi

echo "Installing Debian packages:$missing"
sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo

# Debian starts a server as soon as it is installed, and at every boot. The tests start their own.
servers=
for package in $missing; do
    case $package in caddy | nginx) servers="$servers $package" ;; esac
done
policy=/usr/sbin/policy-rc.d
if [ -n "$servers" ] && [ ! -e $policy ]; then
    trap '$sudo rm -f $policy' EXIT
    trap 'exit 1' HUP INT TERM
    printf '#!/bin/sh\nexit 101\n' | $sudo tee $policy >/dev/null
    $sudo chmod +x $policy
fi

$sudo apt-get update -qq || echo "Some package lists could not be updated; going on." >&2
# shellcheck disable=SC2086 # a list of words
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing

if [ -d /run/systemd/system ]; then
    for server in $servers; do
        $sudo systemctl disable --now "$server"
    done
fi
touch "$stamp"
