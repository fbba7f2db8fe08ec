marshlight_add_tests(device device_test.cpp factory_test.cpp input_rules_test.cpp timer_test.cpp)
add_subdirectory(conformance)

add_executable(first_program first_program.cpp)
set_target_properties(first_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
target_link_libraries(first_program PRIVATE Marshlight::Marshlight)

add_library(marshlight_test_desktop STATIC waiting.cpp)
target_link_libraries(marshlight_test_desktop PUBLIC Marshlight::Marshlight marshlight_internal)
if(WIN32)
  target_sources(marshlight_test_desktop PRIVATE desktop_windows.cpp process_windows.cpp)
  return()
endif()

add_test(NAME FirstProgram.LinksNoWindowOrGraphicsLibrary COMMAND ldd $<TARGET_FILE:first_program>)
set_tests_properties(FirstProgram.LinksNoWindowOrGraphicsLibrary PROPERTIES
                     PASS_REGULAR_EXPRESSION "libc\\.so" FAIL_REGULAR_EXPRESSION "lib(X|xcb|GL|EGL|OpenGL|vulkan)")

# These watch the window through a connection of their own, so they do link Xlib.
find_package(X11 REQUIRED)
target_sources(marshlight_test_desktop PRIVATE desktop.cpp)
target_link_libraries(marshlight_test_desktop PUBLIC X11::X11 PRIVATE marshlight_test_build_folder)

marshlight_add_tests(x11 x11_window_test.cpp)
target_link_libraries(x11_tests PRIVATE marshlight_test_desktop)
if(MARSHLIGHT_DEVICE STREQUAL "x11")
  target_sources(x11_tests PRIVATE x11_input_test.cpp)
  set_property(SOURCE x11_input_test.cpp PROPERTY COMPILE_OPTIONS ${MARSHLIGHT_TEST_OPTIONS})
endif()
add_dependencies(x11_tests first_program)
