target_sources(marshlight_bench PRIVATE workload.cpp)

# Without it, the workload is skipped.
find_library(TINYOBJLOADER_LIBRARY tinyobjloader)
find_file(TINYOBJLOADER_HEADER tiny_obj_loader.h)
if(TINYOBJLOADER_LIBRARY AND TINYOBJLOADER_HEADER)
  set_property(SOURCE workload.cpp TARGET_DIRECTORY marshlight_bench APPEND
               PROPERTY COMPILE_DEFINITIONS MARSHLIGHT_HAS_TINYOBJLOADER)
  target_link_libraries(marshlight_bench PRIVATE ${TINYOBJLOADER_LIBRARY})
endif()

add_test(NAME Bench.PeersLoadTheSameObj COMMAND marshlight_bench load-obj --rounds 1 --scale 0.04)
