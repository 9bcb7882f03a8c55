# shellcheck shell=bash
# Sourced by the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/bevy_shaderworks
# Mesa complains on every start without one.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

# Installs whichever of these Debian packages are missing, and says so first.
install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# A linker, and a software Vulkan driver unless there is a driver already.
install_build_and_driver() {
    local packages=(gcc libc6-dev libvulkan1)
    compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || packages+=(mesa-vulkan-drivers)
    install_packages "${packages[@]}"
}

install_window_libraries() {
    install_packages libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libxrandr2
}

# Where Cargo puts what it builds.
target_folder() {
    echo "${CARGO_TARGET_DIR:-$root/target}"
}

example_names() {
    local path
    for path in "$root"/examples/*.rs "$root"/examples/*/main.rs; do
        path=${path%/main.rs}
        basename "$path" .rs
    done | sort
}

export root cache
