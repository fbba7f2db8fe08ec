target_sources(marshlight_engine PRIVATE
  camera_frustum.cpp
  depth_sorter.cpp draw_queue.cpp draw_setup.cpp driver_type.cpp effect_renderer.cpp instance_list.cpp
  light_clusters.cpp material.cpp shader_inputs.cpp shader_setup.cpp
  mesh.cpp mesh_pose.cpp mesh_upload.cpp mipmaps.cpp pass_builder.cpp pose_buffer.cpp premultiplied_alpha.cpp
  residency.cpp resource_cache.cpp shadow_atlas.cpp shadow_bodies.cpp shadow_fitting.cpp shadow_renderer.cpp
  srgb_tables.cpp surface_channels.cpp target_stack.cpp texture.cpp video_driver.cpp view_checks.cpp view_lights.cpp
  view_renderer.cpp view_setup.cpp)

add_subdirectory(environment)
target_sources(marshlight_engine PRIVATE surface_files.cpp)
