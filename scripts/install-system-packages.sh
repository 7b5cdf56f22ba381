#!/bin/sh
# Installs the programs that qrkit needs and that are missing, with the system's package manager.
# With the argument "tests", also what the tests need.
set -eu

apt="" dnf="" pacman="" brew=""
need() {  # the program, then its packages for apt, dnf, pacman and brew
    command -v "$1" >/dev/null && return
    apt="$apt $2" dnf="$dnf $3" pacman="$pacman $4" brew="$brew $5"
}
need swipl swi-prolog-core pl swi-prolog swi-prolog
need dot "graphviz fonts-dejavu-core" graphviz graphviz graphviz
if [ "${1:-}" = tests ]; then
    command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null ||
        need chromium chromium chromium chromium chromium
    # Debian ships Prolog's test library apart from its core.
    if command -v apt-get >/dev/null && ! swipl -q -g 'use_module(library(plunit))' -t halt 2>/dev/null; then
        apt="$apt swi-prolog-core-packages"
    fi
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
