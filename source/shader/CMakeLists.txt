add_library(marshlight_shader STATIC EXCLUDE_FROM_ALL exponentials.cpp ir_builder.cpp ir_passes.cpp kernel_emitter.cpp
            spirv_arithmetic.cpp spirv_lowering.cpp spirv_memory.cpp spirv_module.cpp)
target_compile_definitions(marshlight_shader PUBLIC SPV_ENABLE_UTILITY_CODE)
target_link_libraries(marshlight_shader PUBLIC marshlight_internal)

marshlight_add_host_program(marshlight_shaderc marshlight_shader shaderc_main.cpp)
