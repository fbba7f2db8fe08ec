marshlight_add_tests(shader control_flow_test.cpp)
marshlight_add_shader(shader_tests controlFlow pass_through.vert control_flow.frag)

# What the software driver cannot run must stop the build, with the cause.
add_test(NAME ShaderCompiler.NamesWhatItCannotCompile
         COMMAND ${CMAKE_COMMAND} -DGLSLANG=${MARSHLIGHT_GLSLANG} -DSHADERC=$<TARGET_FILE:marshlight_shaderc> -P
                 ${CMAKE_CURRENT_SOURCE_DIR}/refusals.cmake)
