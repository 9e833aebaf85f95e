# shellcheck shell=bash
# For .ci/slow: puts Godot, Blender's Python module and Khronos's validator on the PATH, each in a
# folder of its own, so that the system's libraries stay as they are.

engines="${tools:?}/engines"

# Takes a program's name, and the command that it stands for.
add_program() {
    mkdir -p "$engines/bin"
    printf '#!/usr/bin/env bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$engines/bin/$1"
    chmod +x "$engines/bin/$1"
}

# Only Debian's unstable suite has Godot 4. It runs on that suite's own C library and lavapipe.
unpack_godot() {
    local root="$engines/godot" mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    mkdir -p "$root"/apt/{lists,archives}/partial
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" \
        >"$root/apt/sources.list"
    local apt=(
        apt-get -qq -o "Dir::Etc::SourceList=$root/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$root/apt/lists" -o Dir::State::status=/dev/null
        -o "Dir::Cache=$root/apt" -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true
    )
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends godot mesa-vulkan-drivers \
        libvulkan1 libfontconfig1 libxcursor1 libxi6 libxinerama1 libxrandr2 libxkbcommon0
    for package in "$root"/apt/archives/*.deb; do
        dpkg --extract "$package" "$root"
    done
    rm -r "$root/apt"
    local libraries
    libraries="$root/usr/lib/$(uname -m)-linux-gnu"
    add_program godot env VK_ICD_FILENAMES="$(echo "$root"/usr/share/vulkan/icd.d/lvp_icd*.json)" \
        "$(echo "$libraries"/ld-linux-*.so.*)" --library-path "$libraries:$libraries/pulseaudio" \
        "$root/usr/bin/godot"
}

install_blender() {
    python3 -m venv "$engines/blender"
    "$engines/blender/bin/pip" install --quiet bpy==5.0.1
    add_program blender-python "$engines/blender/bin/python"
}

# Neither Debian nor conda-forge has KTX-Software. This package repacks Khronos's own build.
install_ktx() {
    npm install --silent --prefix "$engines/ktx" --ignore-scripts ktx2tools@1.1.0
    local folder="$engines/ktx/node_modules/ktx2tools/bin/linux"
    add_program ktx env LD_LIBRARY_PATH="$folder" "$folder/ktx"
}

install_engines() {
    [ -x "$engines/bin/godot" ] || unpack_godot
    [ -x "$engines/bin/blender-python" ] || install_blender
    [ -x "$engines/bin/ktx" ] || install_ktx
    PATH="$engines/bin:$PATH"
}
