target_sources(marshlight_engine PRIVATE disk.cpp file_system.cpp folder_mount.cpp memory_mount.cpp mount.cpp path.cpp
                                         reference_finder.cpp uri.cpp)
