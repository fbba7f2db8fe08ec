marshlight_add_tests(drivers agreement_test.cpp allocation_test.cpp canvas.cpp color_test.cpp coverage_test.cpp
                     geometry_test.cpp lighting_test.cpp opengl_test.cpp reference_shading.cpp surroundings_test.cpp
                     target_test.cpp texture_test.cpp ../support/allocations.cpp
                     lifetime_test.cpp multisample_test.cpp patched_vulkan.cpp precision_test.cpp
                     scenes.cpp software_threads_test.cpp
                     vulkan_memory_test.cpp vulkan_swapchain_test.cpp vulkan_test.cpp waves_test.cpp)
target_link_libraries(drivers_tests PRIVATE marshlight_environment)
target_compile_definitions(drivers_tests PRIVATE MARSHLIGHT_GOLDEN="${CMAKE_CURRENT_SOURCE_DIR}/golden")
target_include_directories(drivers_tests SYSTEM PRIVATE ${MARSHLIGHT_VOLK_INCLUDE_DIR})
