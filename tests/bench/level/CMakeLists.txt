target_sources(marshlight_bench PRIVATE irrlicht_level.cpp workload.cpp)
