find_program(MARSHLIGHT_GLSLANG glslangValidator REQUIRED)
find_program(MARSHLIGHT_SPIRV_CROSS spirv-cross REQUIRED)
set_property(GLOBAL PROPERTY MARSHLIGHT_KERNEL_HEADERS ${PROJECT_SOURCE_DIR}/source ${PROJECT_SOURCE_DIR}/drivers)
# All that marshlight_shaderc writes, for clang-tidy.
add_custom_target(marshlight_generated_shaders)

# Defines `marsh::shaders::<name>` in `target`, from a vertex and a fragment shader in GLSL 450.
function(marshlight_add_shader target name vertex fragment)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders)
  set(stem ${folder}/${name})
  file(MAKE_DIRECTORY ${folder})
  set(products)
  foreach(stage_source IN ITEMS "vert;${vertex}" "frag;${fragment}")
    list(POP_FRONT stage_source stage source)
    cmake_path(ABSOLUTE_PATH source)
    add_custom_command(
      OUTPUT ${stem}.${stage}.spv ${stem}.${stage}.glsl
      COMMAND ${MARSHLIGHT_GLSLANG} -V --quiet --depfile ${stem}.${stage}.d -o ${stem}.${stage}.spv ${source}
      COMMAND ${MARSHLIGHT_SPIRV_CROSS} --version 330 --no-es --no-420pack-extension
              --output ${stem}.${stage}.glsl ${stem}.${stage}.spv
      DEPENDS ${source}
      DEPFILE ${stem}.${stage}.d
      VERBATIM)
    list(APPEND products ${stem}.${stage}.spv ${stem}.${stage}.glsl)
  endforeach()
  add_custom_command(
    OUTPUT ${stem}.cpp
    COMMAND marshlight_shaderc ${name} ${stem}
    DEPENDS marshlight_shaderc ${products}
    VERBATIM)
  marshlight_add_kernels(${target} ${stem}.cpp)
endfunction()
