function(expect_refusal body cause)
  file(WRITE refused.frag "#version 450\nlayout(location = 0) in vec4 value;\nlayout(location = 0) out vec4 color;\n"
                          "void main() { ${body} }\n")
  execute_process(COMMAND ${GLSLANG} -V --quiet -o refused.frag.spv refused.frag COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${GLSLANG} -V --quiet -o refused.vert.spv ${CMAKE_CURRENT_LIST_DIR}/pass_through.vert
                  COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${SHADERC} refused refused RESULT_VARIABLE result ERROR_VARIABLE message)
  if(NOT result EQUAL 1 OR NOT message MATCHES "${cause}")
    message(FATAL_ERROR "expected a refusal with '${cause}', and got ${result}: ${message}")
  endif()
endfunction()

expect_refusal("switch (int(value.x)) { case 1: color = value; }" "switch")
expect_refusal("color = vec4(value[int(value.x)]);" "index")
expect_refusal("color = vec4(double(value.x) * 2.0lf);" "32-bit")
expect_refusal("color = gl_FragCoord;" "gl_FragCoord")
