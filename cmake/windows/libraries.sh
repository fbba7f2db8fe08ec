#!/usr/bin/env bash
# Makes the libraries that the MinGW cross-build needs, and prints the folder that they are in. It lies in the user's
# cache, so every clone shares it.
set -euo pipefail
shopt -s inherit_errexit

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
readonly here cache=${XDG_CACHE_HOME:-$HOME/.cache}/marshlight/windows mingw=x86_64-w64-mingw32

# To add a library, write its recipe, and list it here with the Debian package that sets its version. A recipe runs in
# an empty folder of its own, and fills $prefix.
readonly libraries=(
  tinygltf:libtinygltf-dev jpeg:libjpeg62-turbo-dev gtest:libgtest-dev fmt:libfmt-dev spng:libspng-dev
  pugixml:libpugixml-dev zlib:libz-mingw-w64-dev
)
# Debian's include folder as a whole would hide MinGW's C library.
readonly headers=(
  cxxopts.hpp fast_float fmt glm hwy KHR nlohmann pugiconfig.hpp pugixml.hpp spirv spng.h tiny_gltf.h utf8 utf8.h utf8cpp
  vk_video volk.c volk.h vulkan
)
readonly header_only_targets=(cxxopts::cxxopts glm::glm nlohmann_json::nlohmann_json)

make_fmt() {
  make_archive fmt -O2 -std=c++20 "$(fetch_source)/src/format.cc"
  declare_target fmt::fmt fmt
}

make_gtest() {
  local source=/usr/src/googletest/googletest
  cp -r "$source/include/gtest" "$prefix/include"
  make_archive gtest -O0 -std=c++20 -I"$source" "$source/src/gtest-all.cc"
  make_archive gtest_main -O0 -std=c++20 "$source/src/gtest_main.cc"
  declare_target GTest::gtest gtest
  declare_target GTest::gtest_main gtest_main gtest
}

make_jpeg() {
  make_with_cmake "$(fetch_source)" -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON
}

make_pugixml() {
  make_archive pugixml -O1 -std=c++20 "$(fetch_source)/src/pugixml.cpp"
  declare_module pugixml '' -lpugixml
}

make_spng() {
  make_archive spng -O2 -DSPNG_STATIC "$(fetch_source)/spng/spng.c"
  declare_module spng -DSPNG_STATIC '-lspng -lz'
}

make_tinygltf() {
  local options=(-DTINYGLTF_NO_{EXTERNAL_IMAGE,STB_IMAGE,STB_IMAGE_WRITE})
  make_archive tinygltf -O1 -std=c++20 -DTINYGLTF_IMPLEMENTATION "${options[@]}" -x c++ "$prefix/include/tiny_gltf.h"
  declare_module tinygltf "${options[*]}" -ltinygltf
}

make_zlib() {
  declare_module zlib '' -lz
}

# make_archive NAME OPTIONS_AND_SOURCES...
make_archive() {
  mkdir "$1"
  (cd "$1" && ccache "$mingw-gcc-posix" -c -DNDEBUG -Wa,-mbig-obj -isystem "$prefix/include" "${@:2}")
  "$mingw-ar" rcs "$prefix/lib/lib$1.a" "$1"/*.o
}

# make_with_cmake SOURCE OPTIONS...
make_with_cmake() {
  cmake -S "$1" -B build -G Ninja --toolchain "$here/mingw.cmake" -DCMAKE_{INSTALL_PREFIX,FIND_ROOT_PATH}="$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache \
    -DBUILD_SHARED_LIBS=OFF "${@:2}"
  cmake --build build --target install
}

# declare_target PACKAGE::TARGET ARCHIVES..., for find_package.
declare_target() {
  local name archives='' file=$prefix/lib/cmake/${1%%::*}/${1%%::*}Config.cmake
  for name in "${@:2}"; do archives+=" \"$prefix/lib/lib$name.a\""; done
  mkdir -p "$(dirname "$file")"
  cat >>"$file" <<END
if(NOT TARGET $1)
  add_library($1 INTERFACE IMPORTED)
  target_include_directories($1 INTERFACE "$prefix/include")
  target_link_libraries($1 INTERFACE$archives)
endif()
END
}

# declare_module NAME COMPILER_FLAGS LINKER_FLAGS, for pkg-config.
declare_module() {
  printf 'Name: %s\nDescription:\nVersion:\nCflags: "-I%s/include" %s\nLibs: "-L%s/lib" %s\n' \
    "$1" "$prefix" "$2" "$prefix" "$3" >"$prefix/lib/pkgconfig/$1.pc"
}

# apt-get with this machine's own sources turned into deb-src, and lists of its own. It changes nothing in the system.
private_apt() {
  apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$cache/apt/sources" \
    -o Dir::State::Lists="$cache/apt/lists" -o Dir::Cache="$cache/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

update_source_lists() {
  local file
  rm -rf "$cache/apt/sources"
  mkdir -p "$cache/apt/sources" "$cache/apt/lists/partial"
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    if [[ ! -f $file ]]; then continue; fi
    sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$file" >"$cache/apt/sources/${file##*/}"
  done
  # A repository of some third party may have no sources.
  private_apt update || true
}

# Unpacks the source of the current recipe's package, and prints where.
fetch_source() {
  (
    flock 9
    if [[ ! -e $work/updated ]]; then update_source_lists && touch "$work/updated"; fi
  ) 9>"$work/apt.lock" >&2
  private_apt source --download-only "$package" >&2
  dpkg-source --no-check -x ./*.dsc source >&2
  echo "$PWD/source"
}

# make_library NAME:PACKAGE
make_library() {
  local name=${1%:*} package=${1#*:}
  echo "dev: cross-building $name, once for all clones" >&2
  mkdir "$work/$name"
  cd "$work/$name"
  exec {errors}>&2 >log 2>&1
  trap 'tail -n 40 log >&"$errors"' EXIT
  "make_$name"
  trap - EXIT
}

link_headers() {
  local name
  for name in "${headers[@]}"; do
    if [[ ! -L $prefix/include/$name ]]; then ln -s "/usr/include/$name" "$prefix/include"; fi
  done
}

make_prefix() {
  local name
  rm -rf "$prefix" "$work"
  mkdir -p "$prefix/include" "$prefix/lib/pkgconfig" "$work"
  link_headers
  for name in "${header_only_targets[@]}"; do declare_target "$name"; done
  printf '%s\n' "${libraries[@]}" | xargs -n 1 -P "$(nproc)" "${BASH_SOURCE[0]}" "$prefix"
  rm -rf "$work"
  touch "$prefix/complete"
}

readonly work=$cache/work
if (($# == 2)); then
  prefix=$1
  make_library "$2"
  exit
fi

versions=$(dpkg-query -W "${libraries[@]#*:}" g++-mingw-w64-x86-64-posix)
prefix=$cache/$({ declare -f && echo "$versions" "${header_only_targets[@]}"; } | sha256sum | cut -c 1-16)
mkdir -p "$cache"
exec {lock}>"$cache/lock"
flock "$lock"
if [[ ! -e $prefix/complete ]]; then make_prefix; fi
link_headers
echo "$prefix"
