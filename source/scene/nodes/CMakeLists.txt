target_sources(marshlight_engine PRIVATE
  billboard_node.cpp debug_lines_node.cpp first_person_camera.cpp height_field.cpp particle_affectors.cpp
  particle_emitters.cpp particle_simulation.cpp particle_system_node.cpp patch_meshes.cpp patch_tree.cpp
  point_cloud_node.cpp point_sorter.cpp sky_node.cpp sprites.cpp terrain_node.cpp)
