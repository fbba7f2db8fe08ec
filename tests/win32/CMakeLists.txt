if(MARSHLIGHT_DEVICE STREQUAL "win32")
  marshlight_add_tests(win32 files_test.cpp joysticks_test.cpp messages_test.cpp window_test.cpp)
  target_link_libraries(win32_tests PRIVATE marshlight_test_desktop)
endif()
