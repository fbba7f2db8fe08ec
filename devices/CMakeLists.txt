if(NOT MARSHLIGHT_DEVICE STREQUAL "x11")
  message(FATAL_ERROR "MARSHLIGHT_DEVICE is '${MARSHLIGHT_DEVICE}', but the only platform device in this version is x11")
endif()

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
target_link_libraries(marshlight_engine PRIVATE ${CMAKE_DL_LIBS})
target_sources(marshlight_engine PRIVATE common/current_context.cpp common/shared_library.cpp common/vulkan_loader.cpp)

marshlight_use_header(EGL/egl.h libegl-dev)
target_sources(marshlight_engine PRIVATE headless/egl_context.cpp headless/headless_device.cpp)

marshlight_use_header(X11/Xlib.h libx11-dev)
marshlight_use_header(X11/extensions/XShm.h libxext-dev)
marshlight_use_header(GL/glx.h libglx-dev)
target_sources(marshlight_engine PRIVATE x11/connection.cpp x11/glx_context.cpp x11/input.cpp x11/presenter.cpp
                                         x11/vulkan_surface.cpp x11/window.cpp x11/x11_device.cpp)
