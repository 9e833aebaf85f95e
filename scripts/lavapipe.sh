# shellcheck shell=bash
# For the test scripts: on Linux, the GPU tests run on the software driver lavapipe, whose subgroup
# size can be set. It is installed if it is missing.

find_lavapipe() {
    compgen -G "/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json" ||
        compgen -G "/usr/share/vulkan/icd.d/lvp_icd.json"
}

install_lavapipe() {
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    echo "The software Vulkan driver (lavapipe) is missing. Installing it now."
    if command -v apt-get >/dev/null; then
        "${root[@]}" apt-get update
        "${root[@]}" apt-get install -y --no-install-recommends mesa-vulkan-drivers libvulkan1
    elif command -v dnf >/dev/null; then
        "${root[@]}" dnf install -y mesa-vulkan-drivers vulkan-loader
    elif command -v pacman >/dev/null; then
        "${root[@]}" pacman -S --needed --noconfirm vulkan-swrast vulkan-icd-loader
    else
        echo "Install Mesa's lavapipe with your package manager, or run plain 'cargo test'." >&2
        exit 1
    fi
}

if [ "$(uname -s)" = Linux ]; then
    find_lavapipe >/dev/null || install_lavapipe
    # Without a runtime folder the driver complains on standard error.
    export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/tmp}"
    VK_ICD_FILENAMES="$(find_lavapipe)"
    export VK_ICD_FILENAMES
fi

# Takes a subgroup size, and then arguments of `cargo test`. Other systems have their GPU's size
# alone, which stands in for 8.
test_with_subgroups_of() {
    local test=(cargo test --locked --no-fail-fast --features capi "${@:2}")
    if [ "$(uname -s)" = Linux ]; then
        echo "On lavapipe with subgroups of $1"
        LP_NATIVE_VECTOR_WIDTH=$((32 * $1)) SHBAKE_EXPECT_SUBGROUP_SIZE=$1 "${test[@]}"
    elif [ "$1" = 8 ]; then
        "${test[@]}"
    fi
}
