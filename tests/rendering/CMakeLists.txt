marshlight_add_tests(rendering light_test.cpp material_test.cpp mesh_test.cpp scene_hooks_test.cpp view_test.cpp
                     ../drivers/canvas.cpp ../support/allocations.cpp)
