marshlight_add_tests(irrlicht files_test.cpp special_node_test.cpp)
