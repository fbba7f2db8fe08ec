target_sources(marshlight_engine PRIVATE
  camera_node.cpp child_list.cpp child_slots.cpp framing.cpp frustum.cpp light_node.cpp mesh_batch.cpp mesh_block.cpp
  mesh_node.cpp model_node.cpp node_transform.cpp node_tree.cpp orbit_camera.cpp primitives.cpp scene_contents.cpp
  scene_manager.cpp)
