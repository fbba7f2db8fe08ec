target_sources(marshlight_engine PRIVATE normals.cpp separate_maps.cpp triangulation.cpp)
