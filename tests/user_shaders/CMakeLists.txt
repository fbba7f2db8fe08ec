marshlight_add_tests(user_shaders compiler_test.cpp effect_test.cpp surface_test.cpp water_test.cpp
                     ../drivers/canvas.cpp ../support/allocations.cpp)
marshlight_compile_shaders(user_shaders_tests shaders/branches.glsl shaders/probe.glsl shaders/shift.glsl
                           NAMESPACE marsh::test)
target_link_libraries(user_shaders_tests PRIVATE Marshlight::ShaderCompiler)
set_property(SOURCE compiler_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             MARSHLIGHT_TEST_SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")

# Only so that clang-tidy knows its flags: the test below builds it.
add_executable(user_shaders_consumer EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(user_shaders_consumer PRIVATE Marshlight::ShaderCompiler)
marshlight_compile_shaders(user_shaders_consumer consumer/swap-colors.glsl)

if(MARSHLIGHT_TEST_INSTALL)
  add_test(NAME UserShaders.BuildFromTheInstalledPackage
           COMMAND ${CMAKE_COMMAND} -DENGINE=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.cmake)
  set_tests_properties(UserShaders.BuildFromTheInstalledPackage PROPERTIES TIMEOUT 300)
endif()
