cmake_minimum_required(VERSION 3.25)
project(Marshlight VERSION 0.1.0 LANGUAGES C CXX)

set(native_device x11)
if(WIN32)
  set(native_device win32)
endif()
set(MARSHLIGHT_DEVICE ${native_device} CACHE STRING "The platform device built beside the headless one")
option(MARSHLIGHT_BUILD_TOOL "Build the marshlight tool" ON)
option(MARSHLIGHT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(MARSHLIGHT_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MARSHLIGHT_INSTALL "Install the headers, the library and the CMake package" ${PROJECT_IS_TOP_LEVEL})
option(MARSHLIGHT_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Contraction into FMA would make pictures depend on the instruction set.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno
                    $<$<BOOL:${MARSHLIGHT_WARNINGS_AS_ERRORS}>:-Werror>)
# A parent project that names no build type would otherwise get an unoptimised renderer.
add_compile_options($<$<CONFIG:>:-O2>)
if(MINGW)
  # GCC spills 32- and 64-byte vectors with aligned moves, to a stack that Windows aligns to 16.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
  add_compile_definitions(UNICODE WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
endif()

find_package(Threads REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

# What the engine's own code needs to reach its private headers, as "video/backend.h" or "software/kernel.h".
add_library(marshlight_internal INTERFACE)
target_include_directories(marshlight_internal INTERFACE include source drivers devices media)
target_link_libraries(marshlight_internal INTERFACE glm::glm fmt::fmt Threads::Threads)

# Each folder adds its sources and libraries to this target.
add_library(marshlight_engine)
add_library(Marshlight::Marshlight ALIAS marshlight_engine)
set_target_properties(marshlight_engine PROPERTIES OUTPUT_NAME marshlight POSITION_INDEPENDENT_CODE ON)
target_compile_features(marshlight_engine PUBLIC cxx_std_20)
target_include_directories(marshlight_engine PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(marshlight_engine PUBLIC glm::glm PRIVATE $<BUILD_INTERFACE:marshlight_internal>
                      fmt::fmt Threads::Threads)

include(cmake/BuiltInShaders.cmake)
include(cmake/GlslLibraries.cmake)
include(cmake/HostPrograms.cmake)
include(cmake/MarshlightShaders.cmake)
include(cmake/PrecompiledHeaders.cmake)
include(cmake/windows/Programs.cmake)

marshlight_precompile_headers(marshlight_engine)

foreach(folder IN ITEMS source/core source/io source/assets source/shader source/shader/user source/video media
                        drivers/null drivers/opengl drivers/software drivers/vulkan source/scene source/device
                        devices source/factory)
  add_subdirectory(${folder})
endforeach()

if(MARSHLIGHT_INSTALL)
  include(cmake/Install.cmake)
endif()
if(MARSHLIGHT_BUILD_TOOL)
  add_subdirectory(source/cli)
endif()
if(MARSHLIGHT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(MARSHLIGHT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
