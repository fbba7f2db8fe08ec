find_package(cxxopts CONFIG REQUIRED)

add_library(marshlight_example_helper STATIC example.cpp)
target_link_libraries(marshlight_example_helper PUBLIC Marshlight::Marshlight PRIVATE cxxopts::cxxopts)
set_property(SOURCE example.cpp PROPERTY COMPILE_DEFINITIONS CXXOPTS_NO_REGEX)
marshlight_precompile_headers(marshlight_example_helper marshlight/marshlight.h)

# Each is built as the target NAME_example, into bin/examples/NAME, with the shaders in shaders/NAME.
file(GLOB examples RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(TRANSFORM examples REPLACE "\\.cpp$" "")
list(REMOVE_ITEM examples example)

add_custom_target(marshlight_examples)
set_target_properties(marshlight_examples PROPERTIES NAMES "${examples}")
foreach(name IN LISTS examples)
  add_executable(${name}_example ${name}.cpp)
  set_target_properties(${name}_example PROPERTIES OUTPUT_NAME ${name}
                                                   RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/examples)
  target_link_libraries(${name}_example PRIVATE marshlight_example_helper)
  marshlight_reuse_headers(${name}_example marshlight_example_helper)
  marshlight_use_utf8(${name}_example)
  file(GLOB shaders CONFIGURE_DEPENDS shaders/${name}/*.glsl)
  if(shaders)
    marshlight_compile_shaders(${name}_example ${shaders})
  endif()
  add_dependencies(marshlight_examples ${name}_example)
endforeach()
target_link_libraries(shader_example PRIVATE Marshlight::ShaderCompiler)
