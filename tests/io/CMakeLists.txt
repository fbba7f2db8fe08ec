marshlight_add_tests(io file_system_test.cpp reference_test.cpp)
