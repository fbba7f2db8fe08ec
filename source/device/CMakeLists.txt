find_path(MARSHLIGHT_UTFCPP_DIR utf8/checked.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(marshlight_engine SYSTEM PRIVATE ${MARSHLIGHT_UTFCPP_DIR})

target_sources(marshlight_engine PRIVATE clean_text.cpp device_input.cpp device_stub.cpp device_window.cpp
                                         event_receivers.cpp input_state.cpp input_tracker.cpp joystick_tracker.cpp
                                         keyboard.cpp timer.cpp)
