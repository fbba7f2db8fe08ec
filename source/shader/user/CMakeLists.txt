# From a user's GLSL to code for every driver. marshlight_shaderc and Marshlight::ShaderCompiler share it, and the
# engine itself has none of it.
if(MARSHLIGHT_HOST_BUILD)
  marshlight_find_glsl_libraries(QUIET)
else()
  marshlight_find_glsl_libraries(REQUIRED)
endif()

add_library(marshlight_shader_compiler STATIC)
add_library(Marshlight::ShaderCompiler ALIAS marshlight_shader_compiler)
set_target_properties(marshlight_shader_compiler PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(marshlight_shader_compiler PUBLIC marshlight_engine PRIVATE $<BUILD_INTERFACE:marshlight_internal>)
if(NOT MARSHLIGHT_GLSL_LIBRARIES)
  target_sources(marshlight_shader_compiler PRIVATE ${PROJECT_SOURCE_DIR}/source/video/shader_compiler_absent.cpp)
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/media/shaders/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
set(entries "")
foreach(file IN LISTS files)
  file(READ ${file} text)
  cmake_path(GET file FILENAME name)
  string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
configure_file(engine_files.cpp.in engine_files.cpp @ONLY)

add_library(marshlight_glsl OBJECT declarations.cpp glsl_compiler.cpp opengl_translation.cpp outline.cpp tokens.cpp
            user_shader.cpp wrapping.cpp ${CMAKE_CURRENT_BINARY_DIR}/engine_files.cpp)
set_target_properties(marshlight_glsl PROPERTIES POSITION_INDEPENDENT_CODE ON)
# glslang is built without type information, which that check needs.
set_property(SOURCE glsl_compiler.cpp APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=vptr)
target_link_libraries(marshlight_glsl PUBLIC marshlight_internal ${MARSHLIGHT_GLSL_LIBRARIES})

target_sources(marshlight_shader_compiler PRIVATE ${PROJECT_SOURCE_DIR}/source/video/shader_compiler.cpp
               $<TARGET_OBJECTS:marshlight_glsl>)
target_link_libraries(marshlight_shader_compiler PRIVATE ${MARSHLIGHT_GLSL_LIBRARIES})
set_property(TARGET marshlight_shader_compiler PROPERTY MARSHLIGHT_HAS_GLSL TRUE)
if(NOT MARSHLIGHT_HOST_BUILD)
  target_sources(marshlight_shaderc PRIVATE cpp_writer.cpp)
  target_link_libraries(marshlight_shaderc PRIVATE marshlight_glsl)
endif()
