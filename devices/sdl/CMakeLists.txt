if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "The sdl device is for Linux, with X11 or Wayland")
endif()
marshlight_use_header(SDL2/SDL.h libsdl2-dev)
target_sources(marshlight_engine PRIVATE display_modes.cpp drops.cpp gl_context.cpp joysticks.cpp keyboard.cpp
               mouse.cpp presenter.cpp sdl_device.cpp session.cpp touches.cpp vulkan_surface.cpp window.cpp x11_companion.cpp)
