# Sets MARSHLIGHT_GLSL_LIBRARIES to glslang and SPIRV-Cross, or to nothing. Its arguments go to find_package.
macro(marshlight_find_glsl_libraries)
  set(MARSHLIGHT_GLSL_LIBRARIES "")
  find_package(glslang CONFIG ${ARGN})
  find_package(spirv_cross_core CONFIG ${ARGN})
  if(glslang_FOUND AND spirv_cross_core_FOUND)
    # Debian's shared SPIRV-Cross would have to be on each machine that runs the program.
    find_package(spirv_cross_glsl CONFIG REQUIRED)
    set(MARSHLIGHT_GLSL_LIBRARIES glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
                                  spirv-cross-glsl)
  endif()
endmacro()
