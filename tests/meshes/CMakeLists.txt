marshlight_add_tests(meshes obj_test.cpp stl_ply_test.cpp surfaces_test.cpp)
# tests/assets defines it.
target_compile_definitions(meshes_tests PRIVATE MARSHLIGHT_ASSIMP_MODELS="${MARSHLIGHT_ASSIMP_MODELS}")
