target_sources(marshlight_engine PRIVATE disk.cpp file_record.cpp file_system.cpp folder_mount.cpp memory_mount.cpp
                                         mount.cpp path.cpp reference_finder.cpp uri.cpp)
if(WIN32)
  target_sources(marshlight_engine PRIVATE native_file_windows.cpp)
else()
  target_sources(marshlight_engine PRIVATE native_file_posix.cpp)
endif()
