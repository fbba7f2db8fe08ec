target_sources(marshlight_engine PRIVATE cursor.cpp data_transfer.cpp direct_input.cpp frame.cpp joysticks.cpp
               keyboard.cpp message_window.cpp monitor.cpp mouse.cpp surfaces.cpp text_input.cpp top_window.cpp
               win32_device.cpp xinput.cpp)
# Of DirectInput's libraries, only constants are used.
target_link_libraries(marshlight_engine PRIVATE dinput8 dxguid imm32 shell32 winmm)
