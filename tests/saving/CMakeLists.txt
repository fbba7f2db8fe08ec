marshlight_add_tests(saving format_test.cpp round_trip_test.cpp scenes.cpp)
set_property(SOURCE format_test.cpp APPEND PROPERTY COMPILE_DEFINITIONS MARSHLIGHT_SAVING="${CMAKE_CURRENT_SOURCE_DIR}"
             MARSHLIGHT_ASSIMP_MODELS="${MARSHLIGHT_ASSIMP_MODELS}")
target_link_libraries(saving_tests PRIVATE marshlight_test_desktop)
