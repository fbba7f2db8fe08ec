# Only the header is needed: functions come from the device's context at run time.
find_path(MARSHLIGHT_GL_INCLUDE_DIR GL/glcorearb.h REQUIRED)
target_include_directories(marshlight_engine SYSTEM PRIVATE ${MARSHLIGHT_GL_INCLUDE_DIR})

target_sources(marshlight_engine PRIVATE gl_api.cpp gl_objects.cpp gl_pass_runner.cpp gl_programs.cpp gl_samplers.cpp
               opengl_backend.cpp)
