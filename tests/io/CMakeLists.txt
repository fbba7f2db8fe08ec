marshlight_add_tests(io archive_test.cpp file_system_test.cpp mount_test.cpp reference_test.cpp)
# The tests pack their archives with zlib.
target_link_libraries(io_tests PRIVATE PkgConfig::MARSHLIGHT_FORMATS)
