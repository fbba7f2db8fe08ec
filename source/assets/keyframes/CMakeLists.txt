target_sources(marshlight_engine PRIVATE frames.cpp md2.cpp md3.cpp md3_file.cpp md3_side_files.cpp)
