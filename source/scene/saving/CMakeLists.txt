target_sources(marshlight_engine PRIVATE scene_files.cpp)
