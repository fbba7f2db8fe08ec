target_sources(marshlight_engine PRIVATE saved_motion.cpp saved_resources.cpp scene_files.cpp scene_saver.cpp)
