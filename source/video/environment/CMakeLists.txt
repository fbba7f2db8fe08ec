set(prefilter light_grid.cpp lobe_blur.cpp mirror_map.cpp prefilter.cpp)
target_sources(marshlight_engine PRIVATE environment.cpp ${prefilter})

# The default lighting is baked at build time, so that start-up costs nothing.
add_library(marshlight_environment STATIC ${prefilter} irradiance.cpp specular_albedo.cpp studio.cpp
                                          ${PROJECT_SOURCE_DIR}/source/core/job_pool.cpp)
target_link_libraries(marshlight_environment PUBLIC marshlight_internal)
target_compile_options(marshlight_environment PUBLIC -O2) # Unoptimised, baking takes minutes.

marshlight_add_host_program(marshlight_bake_lighting marshlight_environment bake_lighting.cpp)

set(baked ${CMAKE_CURRENT_BINARY_DIR}/baked_lighting.cpp)
add_custom_command(OUTPUT ${baked} COMMAND marshlight_bake_lighting ${baked} DEPENDS marshlight_bake_lighting
                   COMMENT "Baking the studio environment" VERBATIM)
add_custom_target(marshlight_baked_lighting DEPENDS ${baked})
add_dependencies(marshlight_engine marshlight_baked_lighting)
target_sources(marshlight_engine PRIVATE ${baked})
