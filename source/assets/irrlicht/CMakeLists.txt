target_sources(marshlight_engine PRIVATE
  animators.cpp effects.cpp frame_loops.cpp materials.cpp mesh_file.cpp placed_models.cpp scene_file.cpp scene_parts.cpp scenery.cpp
  scene_lights.cpp xml.cpp)
