target_sources(marshlight_engine PRIVATE node_names.cpp)
