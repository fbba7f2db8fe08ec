marshlight_add_tests(scene camera_test.cpp node_test.cpp primitives_test.cpp random_scene_test.cpp
                     scene_manager_test.cpp)
# A program of its own, since it replaces the allocator.
marshlight_add_tests(scene_memory memory_test.cpp ../support/allocations.cpp)
