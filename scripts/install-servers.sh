#!/usr/bin/env bash
# Installs Postgres and Redis for `make test` and `make services`, unless they are there already.
set -euo pipefail
cd "$(dirname "$0")/.."

if python3 scripts/servers.py check; then exit 0; fi

from_debian() {
    "$@" apt-get update -qq
    "$@" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql redis-server
}
conda=$(command -v micromamba mamba conda | head -n 1 || true)

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    from_debian
elif [ -n "$conda" ]; then
    "$conda" create -y -q -p "$PWD/.services/conda" --override-channels -c conda-forge postgresql redis-server
elif command -v apt-get >/dev/null; then
    from_debian sudo
else
    echo "Install PostgreSQL and Redis, or micromamba, and try again." >&2
    exit 1
fi
