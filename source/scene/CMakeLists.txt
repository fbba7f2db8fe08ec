target_sources(marshlight_engine PRIVATE
  camera_node.cpp child_list.cpp child_slots.cpp draw_context.cpp drawable_node.cpp framing.cpp frustum.cpp
  light_node.cpp mesh_batch.cpp mesh_block.cpp mesh_node.cpp node_transform.cpp node_tree.cpp
  orbit_camera.cpp primitives.cpp scene_contents.cpp scene_manager.cpp scene_renderer.cpp scene_settings.cpp
  update_list.cpp)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
