find_package(nlohmann_json CONFIG REQUIRED)
set(MARSHLIGHT_ASSIMP_MODELS /usr/share/assimp/models CACHE PATH "The models of Debian's assimp-testmodels")

marshlight_add_tests(assets gltf_animation_test.cpp gltf_builder.cpp gltf_damage_test.cpp gltf_extensions_test.cpp
                     gltf_files_test.cpp gltf_geometry_test.cpp gltf_scene_test.cpp image_test.cpp)
target_link_libraries(assets_tests PRIVATE nlohmann_json::nlohmann_json PkgConfig::MARSHLIGHT_FORMATS)
target_compile_definitions(assets_tests PRIVATE MARSHLIGHT_ASSIMP_MODELS="${MARSHLIGHT_ASSIMP_MODELS}")

# Few machines have a locale with a decimal comma installed. The test skips if this fails.
if(NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/comma/LC_NUMERIC)
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/comma OUTPUT_QUIET ERROR_QUIET)
endif()
