add_executable(conformance_tests input_test.cpp remote_desktop.cpp window_fixture.cpp window_test.cpp)
set_target_properties(conformance_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
target_include_directories(conformance_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(conformance_tests PRIVATE Marshlight::Marshlight GTest::gtest_main marshlight_vulkan_validation)
# These tests wait, and compute nothing.
target_compile_options(conformance_tests PRIVATE -O0)

# The system's own Python is the one that has python3-xlib.
set(MARSHLIGHT_DESKTOP_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with python-xlib, for the tests' desktop")

# One desktop serves all the tests that FILTER names.
function(marshlight_add_conformance name dpi filter)
  set(launcher ${CMAKE_CROSSCOMPILING_EMULATOR})
  if(WIN32)
    set(launcher ${PROJECT_SOURCE_DIR}/cmake/windows/wine_desktop.sh ${CMAKE_BINARY_DIR}/wine ${dpi})
  endif()
  add_test(NAME DeviceConformance.${name}
           COMMAND ${MARSHLIGHT_DESKTOP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/desktop.py --dpi ${dpi}
                   ${launcher} $<TARGET_FILE:conformance_tests> --gtest_filter=${filter})
  set_tests_properties(DeviceConformance.${name} PROPERTIES TIMEOUT 600 RESOURCE_LOCK conformance_desktop
                       FAIL_REGULAR_EXPRESSION "Validation [EWP][a-zA-Z ]+: |marshlight: error: ")
endfunction()

marshlight_add_conformance(AtScaleOne 96 -HighDpi.*)
marshlight_add_conformance(AtScaleTwo 192 HighDpi.*)
