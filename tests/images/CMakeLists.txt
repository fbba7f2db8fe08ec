marshlight_add_tests(images dds_test.cpp plain_formats_test.cpp)
