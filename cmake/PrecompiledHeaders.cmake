# Most of a file's compile time goes on the same library headers. clang-tidy reads each file without these, so a missing
# include is still found.
option(MARSHLIGHT_PRECOMPILE_HEADERS "Compile the common library headers once" OFF)

# Precompiles the headers that nearly every file needs, and those that follow, for the C++ files of `target`.
function(marshlight_precompile_headers target)
  if(NOT MARSHLIGHT_PRECOMPILE_HEADERS)
    return()
  endif()
  set(headers algorithm array atomic cmath functional map memory mutex optional span string vector fmt/core.h
              glm/common.hpp glm/ext/quaternion_float.hpp glm/geometric.hpp glm/mat4x4.hpp ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Has `target` use those of `owner`, which is compiled with the same options.
function(marshlight_reuse_headers target owner)
  if(MARSHLIGHT_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
endfunction()
