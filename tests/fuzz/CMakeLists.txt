set(targets archive_target.cpp importer_target.cpp targets.cpp)
set_source_files_properties(targets.cpp replay_test.cpp
                            PROPERTIES COMPILE_DEFINITIONS MARSHLIGHT_FUZZ_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
if(NOT MARSHLIGHT_FUZZ)
  # The fuzzer's entry point is compiled here too, so that it is kept working and is linted.
  marshlight_add_tests(fuzz libfuzzer_main.cpp replay_test.cpp ${targets})
  return()
endif()

# The fuzzer needs only the parsers.
get_target_property(sources marshlight_engine SOURCES)
list(FILTER sources INCLUDE REGEX "/source/(core|io|assets)/|/source/video/(mesh|mesh_pose|residency)\\.cpp$")
set_target_properties(marshlight_engine PROPERTIES SOURCES "${sources}")

add_executable(marshlight_fuzz libfuzzer_main.cpp ${targets})
target_include_directories(marshlight_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(marshlight_fuzz PRIVATE Marshlight::Marshlight marshlight_internal)
target_link_options(marshlight_fuzz PRIVATE -fsanitize=fuzzer)
