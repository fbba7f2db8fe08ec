find_package(nlohmann_json CONFIG REQUIRED)
target_sources(marshlight_engine PRIVATE
               accessor.cpp animations.cpp cameras_and_lights.cpp checked_json.cpp container.cpp deformers.cpp document.cpp
               gltf_loader.cpp hierarchy.cpp instances.cpp materials.cpp meshes.cpp primitive.cpp schema.cpp
               stored_scene.cpp textures.cpp)
target_link_libraries(marshlight_engine PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# At -O2, GCC leaves the checks of every vertex and index scalar.
set_source_files_properties(accessor.cpp primitive.cpp TARGET_DIRECTORY marshlight_engine
                            PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
