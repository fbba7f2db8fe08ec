target_sources(marshlight_bench PRIVATE workload.cpp)
add_dependencies(marshlight_bench marshlight)
set_property(SOURCE workload.cpp TARGET_DIRECTORY marshlight_bench
             PROPERTY COMPILE_DEFINITIONS MARSHLIGHT_TOOL="$<TARGET_FILE:marshlight>")
