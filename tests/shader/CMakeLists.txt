marshlight_add_tests(shader built_in_test.cpp cases.cpp control_flow_test.cpp damage_test.cpp language_test.cpp
                     ../support/allocations.cpp)
marshlight_add_shader(shader_tests controlFlow pass_through.vert control_flow.frag)
marshlight_add_shader(shader_tests cases cases.vert cases.frag)
marshlight_add_shader(shader_tests solid cases.vert solid.frag)

# What the software driver cannot run must stop the build, with the cause.
add_test(NAME ShaderCompiler.NamesWhatItCannotCompile
         COMMAND ${CMAKE_COMMAND} -DGLSLANG=${MARSHLIGHT_GLSLANG} -DSHADERC=$<TARGET_FILE:marshlight_shaderc> -P
                 ${CMAKE_CURRENT_SOURCE_DIR}/refusals.cmake)
