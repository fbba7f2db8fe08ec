# The installed package has this file too. Its public function is the last.

# Compiles `sources` of `target` once for each instruction set that the software driver has.
function(marshlight_add_simd_sources target)
  # Highway's headers alone: its library would add milliseconds to every start.
  find_path(MARSHLIGHT_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)
  target_sources(${target} PRIVATE ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${MARSHLIGHT_HIGHWAY_INCLUDE})
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS -mssse3)
  endif()
endfunction()

# Adds a file that a rule of this folder has marshlight_shaderc write.
function(marshlight_add_kernels target file)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET file STEM LAST_ONLY name)
  string(MAKE_C_IDENTIFIER ${name} name)
  # A rule is seen only by targets of its own folder.
  add_custom_target(${target}_${name}_shader DEPENDS ${file})
  add_dependencies(${target} ${target}_${name}_shader)

  marshlight_add_simd_sources(${target} ${file})
  set(options -Wno-unused)
  if(PROJECT_NAME STREQUAL "Marshlight")
    add_dependencies(marshlight_generated_shaders ${target}_${name}_shader)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      # Under AddressSanitizer, marking the scopes of thousands of vectors takes ten minutes, and no pointer to one exists.
      list(APPEND options -fno-sanitize-address-use-after-scope)
    endif()
  else()
    # Whatever your own flags are, a kernel must be quick, and round as the engine's do.
    list(APPEND options -w -O2 -fno-fast-math -ffp-contract=off -fno-math-errno)
    if(MINGW)
      list(APPEND options -Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
    endif()
  endif()
  set_property(SOURCE ${file} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS ${options})
  set_property(SOURCE ${file} TARGET_DIRECTORY ${target} APPEND PROPERTY INCLUDE_DIRECTORIES ${folder})
endfunction()

# Compiles a user's shader into `target`, and writes its header to `folder`.
function(marshlight_add_user_shader target file folder namespace)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  cmake_path(GET file FILENAME name)
  set(stem ${folder}/${name})
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${stem}.cpp ${stem}.h
    COMMAND marshlight_shaderc --user ${file} ${stem} ${namespace}
    DEPENDS marshlight_shaderc ${file}
    DEPFILE ${stem}.d
    COMMENT "Compiling the shader ${name}"
    VERBATIM)
  marshlight_add_kernels(${target} ${stem}.cpp)
  get_property(headers GLOBAL PROPERTY MARSHLIGHT_KERNEL_HEADERS)
  set_property(SOURCE ${stem}.cpp TARGET_DIRECTORY ${target} APPEND PROPERTY INCLUDE_DIRECTORIES ${headers})
endfunction()

# marshlight_compile_shaders(TARGET FILE... [NAMESPACE NAME])
# For a file such as old_film.glsl, the target gets the header "old_film.glsl.h", with createOldFilmShader().
function(marshlight_compile_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" NAMESPACE "")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders)
  foreach(file IN LISTS given_UNPARSED_ARGUMENTS)
    marshlight_add_user_shader(${target} ${file} ${folder} "${given_NAMESPACE}")
  endforeach()
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
