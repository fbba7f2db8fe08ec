find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

set(MARSHLIGHT_SAMPLES ${PROJECT_SOURCE_DIR}/../shared/samples
    CACHE PATH "Models and images made by other people; tests that need one skip where it is absent")
set(MARSHLIGHT_TEST_OPTIONS "" CACHE STRING "More compiler options for the tests' own code, such as -O0")

option(MARSHLIGHT_TEST_THREADS_ONLY "Build only what the tests of threads need, under ThreadSanitizer" OFF)
option(MARSHLIGHT_FUZZ "Build only the parsers and their libFuzzer program" OFF)

if(MARSHLIGHT_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

add_library(marshlight_vulkan_validation OBJECT support/vulkan_validation.cpp)

add_library(marshlight_test_build_folder STATIC support/build_folder.cpp)
target_include_directories(marshlight_test_build_folder INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
set_property(SOURCE support/build_folder.cpp PROPERTY COMPILE_DEFINITIONS MARSHLIGHT_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
# It also holds the precompiled headers of all tests.
target_link_libraries(marshlight_test_build_folder PRIVATE Marshlight::Marshlight marshlight_internal GTest::gtest)
target_compile_options(marshlight_test_build_folder PRIVATE ${MARSHLIGHT_TEST_OPTIONS})
marshlight_precompile_headers(marshlight_test_build_folder filesystem gtest/gtest.h random)

# Makes the program NAME_tests from the sources that follow.
function(marshlight_add_tests name)
  add_executable(${name}_tests ${ARGN})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_tests PRIVATE MARSHLIGHT_SAMPLES="${MARSHLIGHT_SAMPLES}")
  target_link_libraries(${name}_tests PRIVATE Marshlight::Marshlight marshlight_internal GTest::gtest_main)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS ${MARSHLIGHT_TEST_OPTIONS})
  target_link_libraries(${name}_tests PRIVATE marshlight_test_build_folder marshlight_vulkan_validation)
  marshlight_reuse_headers(${name}_tests marshlight_test_build_folder)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300
                       FAIL_REGULAR_EXPRESSION "Validation [EWP][a-zA-Z ]+: |marshlight: error: ")
endfunction()

if(MARSHLIGHT_TEST_THREADS_ONLY)
  include(ThreadSanitizer.cmake)
  return()
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
