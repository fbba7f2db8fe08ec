marshlight_add_tests(drivers agreement_test.cpp allocation_test.cpp canvas.cpp color_test.cpp coverage_test.cpp
                     geometry_test.cpp lighting_test.cpp opengl_test.cpp reference_shading.cpp surroundings_test.cpp
                     target_test.cpp texture_test.cpp ../support/allocations.cpp)
target_link_libraries(drivers_tests PRIVATE marshlight_environment)
