# The peers draw through EGL.
if(WIN32)
  return()
endif()

find_package(OpenGL REQUIRED COMPONENTS OpenGL OPTIONAL_COMPONENTS GLX)
find_package(cxxopts CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(marshlight_bench agreement.cpp crowd.cpp engine_contender.cpp gl_target.cpp irrlicht_peers.cpp
                                irrlicht_stage.cpp main.cpp osg_peer.cpp plain_gl.cpp race.cpp report.cpp scenes.cpp
                                terrain.cpp workloads.cpp)
target_include_directories(marshlight_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(marshlight_bench PRIVATE CXXOPTS_NO_REGEX MARSHLIGHT_SAMPLES="${MARSHLIGHT_SAMPLES}")
target_link_libraries(marshlight_bench PRIVATE Marshlight::Marshlight marshlight_internal OpenGL::OpenGL
                                               cxxopts::cxxopts nlohmann_json::nlohmann_json)

# Without these engines, their files compile to nothing and the workloads that need them are skipped.
find_library(IRRLICHT_LIBRARY Irrlicht)
find_file(IRRLICHT_HEADER irrlicht/irrlicht.h)
if(IRRLICHT_LIBRARY AND IRRLICHT_HEADER AND TARGET OpenGL::GLX)
  target_compile_definitions(marshlight_bench PRIVATE MARSHLIGHT_HAS_IRRLICHT)
  target_link_libraries(marshlight_bench PRIVATE ${IRRLICHT_LIBRARY} OpenGL::GLX)
endif()
find_package(OpenSceneGraph QUIET COMPONENTS osgUtil)
# That module can report success when only OpenThreads is installed.
if(OPENSCENEGRAPH_FOUND AND OSG_INCLUDE_DIR AND OSGUTIL_INCLUDE_DIR)
  target_compile_definitions(marshlight_bench PRIVATE MARSHLIGHT_HAS_OSG)
  target_include_directories(marshlight_bench SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
  target_link_libraries(marshlight_bench PRIVATE ${OPENSCENEGRAPH_LIBRARIES})
endif()

foreach(workload IN ITEMS level load_obj thumbnail)
  add_subdirectory(${workload})
endforeach()

# These check no timing: only that the benchmarks run, and that every peer draws the same picture.
add_test(NAME Bench.PeersDrawTheSamePicture COMMAND marshlight_bench spheres cubes --rounds 1 --scale 0.1)
add_test(NAME Bench.PeersDrawTheSameLayers COMMAND marshlight_bench overdraw blend --rounds 1 --size 256x144)
