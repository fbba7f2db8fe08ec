target_sources(marshlight_engine PRIVATE water_node.cpp)
marshlight_add_user_shader(marshlight_engine water.glsl ${CMAKE_CURRENT_BINARY_DIR} marsh::shaders)
set_property(SOURCE water_node.cpp TARGET_DIRECTORY marshlight_engine APPEND PROPERTY INCLUDE_DIRECTORIES
             ${CMAKE_CURRENT_BINARY_DIR})
