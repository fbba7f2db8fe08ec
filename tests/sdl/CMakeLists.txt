# What is particular to the SDL device. The conformance suite covers the rest.
if(NOT MARSHLIGHT_DEVICE STREQUAL "sdl")
  return()
endif()
find_package(SDL2 CONFIG REQUIRED)
marshlight_add_tests(sdl sdl_input_test.cpp sdl_process_test.cpp wayland_test.cpp)
# These play SDL's side, as a program that uses SDL itself would.
target_link_libraries(sdl_tests PRIVATE marshlight_test_desktop SDL2::SDL2)
target_compile_definitions(sdl_tests PRIVATE SDL_DISABLE_IMMINTRIN_H)
target_compile_options(sdl_tests PRIVATE -O0)
