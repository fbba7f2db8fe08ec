target_sources(marshlight_engine PRIVATE format.cpp)
