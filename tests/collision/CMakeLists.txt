marshlight_add_tests(collision picking_test.cpp screen_test.cpp sliding_test.cpp walking_test.cpp
                     ../support/allocations.cpp)
