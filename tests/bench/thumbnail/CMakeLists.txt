target_sources(marshlight_bench PRIVATE workload.cpp)
