# The lowering is compiled once, for the engine and for the build's shader compiler. Its objects go into the engine's
# own archive, so an installed package has one library.
add_library(marshlight_shader OBJECT checks.cpp ir_builder.cpp ir_folding.cpp ir_passes.cpp matrices.cpp
            spirv_arithmetic.cpp spirv_expressions.cpp spirv_library.cpp spirv_lowering.cpp spirv_memory.cpp
            spirv_module.cpp spirv_subset.cpp spirv_textures.cpp transcendentals.cpp value.cpp)
set_target_properties(marshlight_shader PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(marshlight_shader PUBLIC marshlight_internal)
target_link_libraries(marshlight_engine PRIVATE $<BUILD_INTERFACE:marshlight_shader>)

marshlight_add_host_program(marshlight_shaderc marshlight_shader kernel_emitter.cpp shaderc_main.cpp)
