marshlight_add_tests(meshes surfaces_test.cpp)
