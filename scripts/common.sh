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

# BEVY=0.20 makes the scripts work on the package for that version.
case ${BEVY:=0.19} in
    0.19) package=$root package_name=bevy_shaderworks ;;
    0.20) package=$root/bevy_0_20 package_name=bevy_shaderworks_0_20 ;;
    *) echo "error: BEVY is $BEVY, and must be 0.19 or 0.20" >&2 && exit 2 ;;
esac

# Cargo, for one of its commands that build. Bevy 0.20 asks for a newer Rust than 0.19, but builds
# on the same one. Each version has a target folder of its own, since their examples share names.
build() {
    CARGO_TARGET_DIR=$(target_folder) cargo "$1" --ignore-rust-version "${@:2}"
}

# The manifest of an app that takes our dev-dependencies and profiles, so that Bevy need not be
# built again. Usage: app_manifest NAME SOURCE_OF_OUR_CRATE
app_manifest() {
    printf '[package]\nname = "%s"\nedition = "2024"\n\n[workspace]\n\n' "$1"
    sed -n '/^\[dev-dependencies\]/,$p' "$package/Cargo.toml" |
        sed "s/dev-dependencies/dependencies/; s|path = \"\.\"|$2|; /^missing_docs/d"
}

# The README's first program.
readme_app() {
    awk '/^```rust/ { inside = 1; next } inside && /^```/ { exit } inside' "$root/README.md"
}

# Where Cargo puts what it builds.
target_folder() {
    if [[ $BEVY == 0.19 || ! -v CARGO_TARGET_DIR ]]; then
        echo "${CARGO_TARGET_DIR:-$package/target}"
    else
        echo "$CARGO_TARGET_DIR/$BEVY"
    fi
}

example_names() {
    local path
    for path in "$root"/examples/*.rs "$root"/examples/*/main.rs; do
        path=${path%/main.rs}
        basename "$path" .rs
    done | sort
}

export root cache package package_name
