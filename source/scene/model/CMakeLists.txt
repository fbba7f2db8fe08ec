target_sources(marshlight_engine PRIVATE
  animated_mesh_node.cpp blueprint.cpp clip.cpp clip_player.cpp light_scale.cpp model_node.cpp model_tree.cpp
  skeleton.cpp)
