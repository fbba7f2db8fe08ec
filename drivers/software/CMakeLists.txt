target_sources(marshlight_engine PRIVATE bins.cpp geometry.cpp primitive_setup.cpp simd_targets.cpp
                                         software_backend.cpp target.cpp texture.cpp tile_scissor.cpp work_plan.cpp)
marshlight_add_simd_sources(marshlight_engine depth_sampler.cpp geometry_stage.cpp sampler.cpp tile_raster.cpp
                            tile_shading.cpp)

# The interpreter, for programs that have no compiled kernels.
target_sources(marshlight_engine PRIVATE bytecode_arithmetic.cpp bytecode_compiler.cpp bytecode_rows.cpp
                                         interpreted_programs.cpp kernel.cpp)
marshlight_add_simd_sources(marshlight_engine interpreter.cpp)
