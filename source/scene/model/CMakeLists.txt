target_sources(marshlight_engine PRIVATE
  animated_mesh_node.cpp blueprint.cpp clip.cpp clip_player.cpp light_scale.cpp model_node.cpp model_tree.cpp
  skeleton.cpp special_nodes.cpp)
# At -O2, GCC leaves the check of every joint scalar.
set_source_files_properties(skeleton.cpp TARGET_DIRECTORY marshlight_engine PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
