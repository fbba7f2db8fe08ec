# Only headers are needed: functions come from the device's loader at run time.
find_path(MARSHLIGHT_VOLK_INCLUDE_DIR volk.h REQUIRED)
target_include_directories(marshlight_engine SYSTEM PRIVATE ${MARSHLIGHT_VOLK_INCLUDE_DIR})

target_sources(marshlight_engine PRIVATE adapter.cpp descriptors.cpp frames.cpp gpu.cpp instance.cpp memory.cpp
               pass_recorder.cpp pipelines.cpp range_allocator.cpp render_passes.cpp resources.cpp swapchain.cpp
               transfers.cpp vulkan_backend.cpp)
