if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${MARSHLIGHT_DEVICE}/${MARSHLIGHT_DEVICE}_device.h)
  message(FATAL_ERROR "MARSHLIGHT_DEVICE is '${MARSHLIGHT_DEVICE}', but the platform devices are x11, win32 and sdl")
endif()
string(TOUPPER ${MARSHLIGHT_DEVICE} device)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/source/factory/create_device.cpp TARGET_DIRECTORY marshlight_engine
             APPEND PROPERTY COMPILE_DEFINITIONS MARSHLIGHT_DEVICE_${device})

# Only headers are needed to build. The libraries are loaded when a window or a context is first asked for.
function(marshlight_use_header header package)
  string(MAKE_C_IDENTIFIER "MARSHLIGHT_${header}_DIR" folder)
  find_path(${folder} ${header})
  if(NOT ${folder})
    message(FATAL_ERROR "${header} is missing; Debian has it in ${package}")
  endif()
  target_include_directories(marshlight_engine SYSTEM PRIVATE ${${folder}})
endfunction()

marshlight_use_header(vulkan/vulkan_core.h libvulkan-dev)
target_sources(marshlight_engine PRIVATE common/vulkan_loader.cpp headless/headless_device.cpp)

if(WIN32)
  target_sources(marshlight_engine PRIVATE common/shared_library_windows.cpp common/wgl_context.cpp
                                           common/windows_api.cpp headless/headless_context_windows.cpp)
else()
  marshlight_use_header(EGL/egl.h libegl-dev)
  target_link_libraries(marshlight_engine PRIVATE ${CMAKE_DL_LIBS})
  target_sources(marshlight_engine PRIVATE common/current_context.cpp common/shared_library.cpp headless/egl_context.cpp)
endif()

if(MARSHLIGHT_DEVICE STREQUAL "win32")
  add_subdirectory(win32)
  return()
endif()

marshlight_use_header(X11/Xlib.h libx11-dev)
target_sources(marshlight_engine PRIVATE common/x11/clipboard.cpp common/x11/connection.cpp common/x11/scale_watcher.cpp
                                         common/x11/selection.cpp common/x11/window_state.cpp)

if(MARSHLIGHT_DEVICE STREQUAL "sdl")
  add_subdirectory(sdl)
  return()
endif()

marshlight_use_header(X11/extensions/XShm.h libxext-dev)
marshlight_use_header(X11/extensions/XInput2.h libxi-dev)
marshlight_use_header(X11/extensions/Xrandr.h libxrandr-dev)
marshlight_use_header(X11/Xcursor/Xcursor.h libxcursor-dev)
marshlight_use_header(GL/glx.h libglx-dev)
target_sources(marshlight_engine PRIVATE x11/glx_context.cpp x11/presenter.cpp
                                         x11/vulkan_surface.cpp x11/window.cpp x11/x11_device.cpp)
target_sources(marshlight_engine PRIVATE common/linux_joysticks.cpp x11/cursors.cpp x11/drop_target.cpp
                                         x11/extended_input.cpp x11/input_method.cpp x11/keyboard.cpp x11/monitors.cpp
                                         x11/pointer.cpp)
