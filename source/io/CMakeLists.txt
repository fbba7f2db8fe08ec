# The archives use zlib, which source/assets finds and links.
target_sources(marshlight_engine PRIVATE archives/archive.cpp archives/archive_mount.cpp archives/inflate.cpp
                                         archives/tar.cpp archives/zip.cpp byte_sources.cpp)
target_sources(marshlight_engine PRIVATE disk.cpp file_record.cpp file_system.cpp folder_mount.cpp memory_mount.cpp
                                         path.cpp placed_mount.cpp reference_finder.cpp uri.cpp)
if(WIN32)
  target_sources(marshlight_engine PRIVATE native_file_windows.cpp)
else()
  target_sources(marshlight_engine PRIVATE native_file_posix.cpp)
endif()
