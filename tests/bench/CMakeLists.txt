# The peers draw through EGL.
if(WIN32)
  return()
endif()

find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(cxxopts CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(marshlight_bench engine_contender.cpp main.cpp plain_gl.cpp race.cpp report.cpp workloads.cpp)
target_include_directories(marshlight_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(marshlight_bench PRIVATE MARSHLIGHT_SAMPLES="${MARSHLIGHT_SAMPLES}")
target_link_libraries(marshlight_bench PRIVATE Marshlight::Marshlight marshlight_internal OpenGL::OpenGL
                                               cxxopts::cxxopts nlohmann_json::nlohmann_json)

# Checks no timing: only that the benchmarks run, and that every peer draws the same picture.
add_test(NAME Bench.PeersDrawTheSamePicture COMMAND marshlight_bench spheres cubes --rounds 1 --scale 0.1)
