marshlight_add_tests(nodes first_person_camera_test.cpp particles_test.cpp pictures_test.cpp simple_nodes_test.cpp
                     terrain_test.cpp ../drivers/canvas.cpp ../support/allocations.cpp)

add_executable(nodes_bench bench.cpp)
target_link_libraries(nodes_bench PRIVATE Marshlight::Marshlight)
