# shellcheck shell=bash
# For .ci/run and .ci/slow: installs what the checks need on Debian or Ubuntu.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/shbake-ci"

step() {
    printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

# Takes the packages that a script needs beyond these.
install_system_packages() {
    local root=() packages=(
        astcenc build-essential cmake git glslang-tools libavif-bin libfilament-tools
        libjxl-tools libtiff-tools libvulkan1 make mesa-vulkan-drivers mono-mcs ninja-build
        openimageio-tools python3-venv "$@"
    )
    [ "$(id -u)" = 0 ] || root=(sudo)
    command -v npm >/dev/null || packages+=(nodejs npm)
    "${root[@]}" apt-get update -qq
    # Debian 12 keeps a recent cbindgen under another name.
    if apt-cache show cbindgen-web >/dev/null 2>&1; then
        packages+=(cbindgen-web)
    else
        packages+=(cbindgen)
    fi
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${packages[@]}" >/dev/null
}

install_python_packages() {
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet --requirement .ci/requirements.txt
    PATH="$tools/python/bin:$PATH"
}

# conda-forge has Rust's standard library for other targets, where rustup may be out of reach.
conda_rust=1.96.0

# Takes the packages that a script needs beside that Rust.
install_from_conda() {
    local verb=create
    [ ! -d "$tools/conda/conda-meta" ] || verb=install
    micromamba $verb --yes --quiet --prefix "$tools/conda" --channel conda-forge "rust=$conda_rust" "$@"
}

install() {
    step "Install"
    install_system_packages "$@"
    install_python_packages
    npm ci --prefix tests/export/peers --no-audit --no-fund
}

# Nothing is built twice here, so there is no use in keeping what would speed that up.
export CARGO_INCREMENTAL=0 SHBAKE_NO_SKIP=1
if [ -d ../shared/envmaps ]; then
    SHBAKE_CORPUS="$(realpath ../shared/envmaps)"
    export SHBAKE_CORPUS
fi
