marshlight_add_tests(video draw_order_test.cpp draw_setup_test.cpp environment_test.cpp frame_test.cpp mipmaps_test.cpp
                     null_backend_test.cpp resource_test.cpp view_test.cpp)
target_link_libraries(video_tests PRIVATE marshlight_environment)
