find_package(PkgConfig REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
set(modules libjpeg spng tinygltf zlib)
pkg_check_modules(MARSHLIGHT_FORMATS REQUIRED IMPORTED_TARGET GLOBAL ${modules})
# The installed package looks for the same ones.
set_property(TARGET marshlight_engine PROPERTY MARSHLIGHT_FORMAT_MODULES ${modules})

target_sources(marshlight_engine PRIVATE
               animation_keys.cpp decompose.cpp image.cpp image_io.cpp jpeg_decoder.cpp load_context.cpp model_loader.cpp
               png_decoder.cpp png_encoder.cpp
               gltf/accessor.cpp gltf/animations.cpp gltf/cameras_and_lights.cpp gltf/checked_json.cpp gltf/container.cpp
               gltf/deformers.cpp gltf/document.cpp gltf/gltf_loader.cpp gltf/hierarchy.cpp gltf/instances.cpp
               gltf/materials.cpp gltf/meshes.cpp gltf/primitive.cpp gltf/schema.cpp gltf/textures.cpp)
target_link_libraries(marshlight_engine PRIVATE PkgConfig::MARSHLIGHT_FORMATS $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# At -O2, GCC leaves the checks of every vertex and index scalar.
set_source_files_properties(gltf/accessor.cpp gltf/primitive.cpp TARGET_DIRECTORY marshlight_engine
                            PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
add_subdirectory(float)
