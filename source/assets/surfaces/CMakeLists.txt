target_sources(marshlight_engine PRIVATE normals.cpp plain_parts.cpp plane_sweep.cpp separate_maps.cpp
                                         text_scanner.cpp triangulation.cpp)
