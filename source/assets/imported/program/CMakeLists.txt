# The engine's build waits for this program, so it compiles the few files that they share by itself.
add_executable(marshlight_importer animations.cpp main.cpp materials.cpp mending.cpp mending_x.cpp meshes.cpp
               scene.cpp ${PROJECT_SOURCE_DIR}/source/assets/decompose.cpp
               ${PROJECT_SOURCE_DIR}/source/core/byte_reader.cpp ${PROJECT_SOURCE_DIR}/source/core/color.cpp)
pkg_check_modules(MARSHLIGHT_MENDING REQUIRED IMPORTED_TARGET pugixml zlib)
target_link_libraries(marshlight_importer PRIVATE marshlight_internal assimp::assimp PkgConfig::MARSHLIGHT_MENDING)
# The expression keeps a generator with several configurations from adding a folder for each.
set_target_properties(marshlight_importer PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${marshlight_importer_folder}>
                                                     INSTALL_RPATH_USE_LINK_PATH ON)
# A sanitizer reserves terabytes of addresses, which the limit on memory forbids, and would report assimp's leaks.
target_compile_options(marshlight_importer PRIVATE -fno-sanitize=all)
target_link_options(marshlight_importer PRIVATE -fno-sanitize=all)
