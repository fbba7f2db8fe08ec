option(MARSHLIGHT_TEST_INSTALL "Test the installed package, by building examples/port against it" OFF)
if(NOT MARSHLIGHT_TEST_INSTALL)
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Port.BuildsFromTheInstalledPackageAndRuns
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/port_test.py ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                 ${PROJECT_SOURCE_DIR}/examples/port)
set_tests_properties(Port.BuildsFromTheInstalledPackageAndRuns PROPERTIES TIMEOUT 300)
