add_executable(importer_stand_in stand_in.cpp)
set_target_properties(importer_stand_in PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
# As for the real program: a sanitizer cannot start under the limit on memory.
target_compile_options(importer_stand_in PRIVATE -fno-sanitize=all)
target_link_options(importer_stand_in PRIVATE -fno-sanitize=all)

marshlight_add_tests(imported b3d_test.cpp formats_test.cpp program_test.cpp)
# The tests pack their archives with zlib.
target_link_libraries(imported_tests PRIVATE PkgConfig::MARSHLIGHT_FORMATS)
add_dependencies(imported_tests importer_stand_in)
set_property(SOURCE formats_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             MARSHLIGHT_IMPORTED_MODELS="${CMAKE_CURRENT_SOURCE_DIR}/models")

if(MARSHLIGHT_TEST_INSTALL AND TARGET marshlight_importer)
  add_test(NAME Importer.IsFoundFromTheInstalledPackageAndBesideAProgram
           COMMAND ${CMAKE_COMMAND} -DENGINE=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer/check.cmake)
  set_tests_properties(Importer.IsFoundFromTheInstalledPackageAndBesideAProgram PROPERTIES TIMEOUT 300)
endif()
