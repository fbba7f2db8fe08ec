target_sources(marshlight_engine PRIVATE instance_boxes.cpp instanced_mesh_node.cpp)
# At -O2, GCC leaves the check of every transform scalar.
set_source_files_properties(instanced_mesh_node.cpp TARGET_DIRECTORY marshlight_engine
                            PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
