marshlight_add_tests(animation drawing_test.cpp instances_test.cpp playback_test.cpp ../drivers/canvas.cpp
                     ../support/allocations.cpp)
