# `cmake --install` gives the headers, the library and the package that find_package(Marshlight) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Marshlight)
set_target_properties(marshlight_engine PROPERTIES EXPORT_NAME Marshlight)
install(TARGETS marshlight_engine EXPORT Marshlight INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/marshlight TYPE INCLUDE)
install(EXPORT Marshlight NAMESPACE Marshlight:: FILE MarshlightTargets.cmake DESTINATION ${package_folder})

get_target_property(modules marshlight_engine MARSHLIGHT_FORMAT_MODULES)
configure_file(cmake/MarshlightConfig.cmake.in package/MarshlightConfig.cmake @ONLY)
write_basic_package_version_file(package/MarshlightConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/windows/Programs.cmake cmake/windows/utf8.manifest cmake/windows/utf8.rc
        DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
