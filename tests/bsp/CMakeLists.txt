marshlight_add_tests(bsp level_test.cpp open_arena_test.cpp)
