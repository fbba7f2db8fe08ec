foreach(name IN ITEMS pbr classic unlit facts)
  marshlight_add_shader(marshlight_engine ${name} shaders/mesh.vert shaders/${name}.frag)
endforeach()
marshlight_add_shader(marshlight_engine backdrop shaders/screen.vert shaders/backdrop.frag)
