marshlight_add_tests(loading loading_test.cpp)
