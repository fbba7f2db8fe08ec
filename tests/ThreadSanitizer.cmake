# Cuts the engine down to the code that runs on several threads, and tests only that. The programs that run during the
# build keep their usual flags, so that ccache has them already.
get_target_property(sources marshlight_engine SOURCES)
list(FILTER sources INCLUDE REGEX "/(source/(core|shader|video|video/[^/]+)|drivers/software|media/shaders)/[^/]+$|/assets/image\\.cpp$")
set_target_properties(marshlight_engine PROPERTIES SOURCES "${sources}")

target_compile_options(marshlight_engine PUBLIC -O1 -g1 -fsanitize=thread)
target_link_options(marshlight_engine PUBLIC -fsanitize=thread)
# All instruction sets share their source, and one compiles in a third of the time.
target_compile_definitions(marshlight_engine PRIVATE HWY_COMPILE_ONLY_STATIC)

marshlight_add_tests(threads core/job_pool_test.cpp drivers/software_threads_test.cpp)
