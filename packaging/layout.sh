# Where an installation's parts go. The scripts beside this one read it, with the variables of tasks.mk.
# shellcheck shell=bash disable=SC2034

# A shell that is not bash leaves the tilde of `make install PREFIX=~/.local` alone.
PREFIX=${PREFIX/#\~/$HOME} LIBDIR=${LIBDIR/#\~/$HOME} DESTDIR=${DESTDIR:-}
for folder in "$PREFIX" "$LIBDIR"; do
    [[ $folder == /* ]] || { echo "PREFIX and LIBDIR must be full paths, and $folder is not." >&2 && exit 2; }
done
PREFIX=${PREFIX%/}

root=$DESTDIR$PREFIX
home=$root/lib/ferral
documents=$root/share/doc/ferral
version=$(sed -n '/^version/{s/.*"\(.*\)"/\1/p;q;}' Cargo.toml)
read -ra cc <<<"${CC:-cc}"
read -ra runner <<<"${RUNNER:-${LOADER:-env}}"

# platform_of MACHINE: what the command calls the platform of a Rust target or a C compiler, such as i686-windows.
platform_of() {
    local processor=${1%%-*}
    case $processor in arm64) processor=aarch64 ;; i?86) processor=i686 ;; esac
    case $1 in
        *mingw* | *windows*) echo "$processor-windows" ;;
        *darwin*) echo "$processor-macos" ;;
        *) echo "$processor-linux" ;;
    esac
}

# platform_of_build FOLDER, where that is target/TARGET/PROFILE
platform_of_build() { platform_of "$(basename "$(dirname "$1")")"; }

# install_for_players BUILD FOLDER: the shared library alone, under the names that games ask for.
install_for_players() {
    mkdir -p "$2"
    case $2 in
        *-windows) install "$1/OpenAL32.dll" "$2" ;;
        *-macos) install "$1/libopenal.dylib" "$2/libopenal.1.dylib" && ln -sf libopenal.1.dylib "$2/libopenal.dylib" ;;
        *) install "$1/libopenal.so" "$2/libopenal.so.1" && ln -sf libopenal.so.1 "$2/libopenal.so" ;;
    esac
}

# A line for each link that SYSTEM=1 may make: where it is, a tab, and its file in lib/ferral.
system_links() {
    local file
    for file in libopenal.{so,so.1,dylib,1.dylib,a}; do printf '%s\t%s\n' "$LIBDIR/$file" "$file"; done
    for file in include/AL/*.h; do printf '%s\t%s\n' "$PREFIX/$file" "$file"; done
    for file in OpenALConfig{,Version}.cmake; do printf '%s\t%s\n' "$LIBDIR/cmake/OpenAL/$file" "cmake/$file"; done
    printf '%s\t%s\n' "$LIBDIR/pkgconfig/openal.pc" system/openal.pc
}

refresh_loader() {
    if [ -z "$DESTDIR" ] && [ -w /etc/ld.so.cache ]; then ldconfig; fi
}
