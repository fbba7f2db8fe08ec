if(NOT MARSHLIGHT_BUILD_TOOL OR NOT MARSHLIGHT_BUILD_EXAMPLES)
  return()
endif()
find_package(nlohmann_json CONFIG REQUIRED)
get_target_property(examples marshlight_examples NAMES)
list(JOIN examples "\",\"" examples)

marshlight_add_tests(cli convert_test.cpp examples_test.cpp framing_test.cpp render_test.cpp reports_test.cpp
                     sequence_test.cpp usage_test.cpp view_test.cpp ${PROJECT_SOURCE_DIR}/source/cli/framing.cpp)
target_link_libraries(cli_tests PRIVATE marshlight_test_desktop nlohmann_json::nlohmann_json)
set_property(SOURCE examples_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS MARSHLIGHT_EXAMPLES="${examples}"
             MARSHLIGHT_GOLDEN="${PROJECT_SOURCE_DIR}/tests/cli/golden")
add_dependencies(cli_tests marshlight marshlight_examples)
