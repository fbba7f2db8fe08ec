target_sources(marshlight_engine PRIVATE
  bvh.cpp collision_response.cpp cut_out.cpp escape.cpp node_index.cpp picking.cpp scene_tracer.cpp sphere_sweep.cpp
  surroundings.cpp tree_cache.cpp triangle_tree.cpp walker.cpp)
