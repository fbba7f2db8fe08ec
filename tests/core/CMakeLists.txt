marshlight_add_tests(core color_test.cpp geometry_test.cpp job_pool_test.cpp logger_test.cpp ownership_test.cpp)
