#!/bin/sh
# Installs the programs that qrkit needs and that are missing, with the system's package manager.
set -eu

apt="" dnf="" pacman="" brew=""
need() {  # the program, then its packages for apt, dnf, pacman and brew
    command -v "$1" >/dev/null && return
    apt="$apt $2" dnf="$dnf $3" pacman="$pacman $4" brew="$brew $5"
}
need swipl swi-prolog-core pl swi-prolog swi-prolog
need dot "graphviz fonts-dejavu-core" graphviz graphviz graphviz
if [ "${1:-}" = browser ] && ! command -v chromium-browser >/dev/null && ! command -v google-chrome >/dev/null; then
    need chromium chromium chromium chromium chromium
fi
if command -v apt-get >/dev/null && ! "${PYTHON:-python3}" -c "import ensurepip" 2>/dev/null; then
    apt="$apt python3-venv"
fi
[ -z "$apt" ] && exit 0

sudo=""
[ "$(id -u)" -eq 0 ] || sudo=sudo
if command -v apt-get >/dev/null; then
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $apt
elif command -v dnf >/dev/null; then
    $sudo dnf install -y $dnf
elif command -v pacman >/dev/null; then
    $sudo pacman -S --noconfirm --needed $pacman
elif command -v brew >/dev/null; then
    brew install $brew
else
    echo "No known package manager. Please install:$brew" >&2
    exit 3
fi
