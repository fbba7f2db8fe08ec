foreach(name IN ITEMS pbr lambert unlit)
  marshlight_add_shader(marshlight_engine ${name} shaders/mesh.vert shaders/${name}.frag)
endforeach()
