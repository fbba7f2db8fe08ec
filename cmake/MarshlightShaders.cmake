find_program(MARSHLIGHT_GLSLANG glslangValidator REQUIRED)
find_program(MARSHLIGHT_SPIRV_CROSS spirv-cross REQUIRED)
# Highway's headers alone: its library would add milliseconds to every start.
find_path(MARSHLIGHT_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)

# Compiles `sources` of `target` once for each instruction set that the software driver has.
function(marshlight_add_simd_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${MARSHLIGHT_HIGHWAY_INCLUDE})
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS -mssse3)
  endif()
endfunction()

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
  # A rule is seen only by targets of its own folder.
  add_custom_target(${target}_${name}_shader DEPENDS ${stem}.cpp)
  add_dependencies(${target} ${target}_${name}_shader)

  marshlight_add_simd_sources(${target} ${stem}.cpp)
  set_property(SOURCE ${stem}.cpp TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS -Wno-unused)
  set_property(SOURCE ${stem}.cpp TARGET_DIRECTORY ${target} APPEND PROPERTY INCLUDE_DIRECTORIES ${folder})
endfunction()
