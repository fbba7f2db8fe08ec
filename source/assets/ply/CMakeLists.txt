target_sources(marshlight_engine PRIVATE contents.cpp format.cpp header.cpp)
