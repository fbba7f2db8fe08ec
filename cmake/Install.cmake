# `cmake --install` gives the headers, the library and the package that find_package(Marshlight) reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Marshlight)
set_target_properties(marshlight_engine PROPERTIES EXPORT_NAME Marshlight)
install(TARGETS marshlight_engine EXPORT Marshlight INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/marshlight TYPE INCLUDE)
install(EXPORT Marshlight NAMESPACE Marshlight:: FILE MarshlightTargets.cmake DESTINATION ${package_folder})

set_target_properties(marshlight_shader_compiler PROPERTIES EXPORT_NAME ShaderCompiler)
install(TARGETS marshlight_shader_compiler EXPORT MarshlightShaderCompiler)
install(EXPORT MarshlightShaderCompiler NAMESPACE Marshlight:: FILE ShaderCompilerTargets.cmake
        DESTINATION ${package_folder})
get_target_property(needs_glsl marshlight_shader_compiler MARSHLIGHT_HAS_GLSL)

# For marshlight_compile_shaders: the program that writes kernels, and the private headers that those include.
install(PROGRAMS $<TARGET_FILE:marshlight_shaderc> DESTINATION ${package_folder})
install(DIRECTORY source/core source/shader source/video drivers/software DESTINATION ${package_folder}/kernel_headers
        FILES_MATCHING PATTERN *.h)
set(host_suffix "")
if(CMAKE_HOST_WIN32)
  set(host_suffix .exe)
endif()

if(TARGET marshlight_importer)
  install(TARGETS marshlight_importer RUNTIME DESTINATION ${package_folder})
  install(FILES source/assets/imported/importer_folder.cpp.in DESTINATION ${package_folder})
endif()

get_target_property(modules marshlight_engine MARSHLIGHT_FORMAT_MODULES)
configure_file(cmake/MarshlightConfig.cmake.in package/MarshlightConfig.cmake @ONLY)
write_basic_package_version_file(package/MarshlightConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/GlslLibraries.cmake cmake/MarshlightShaders.cmake cmake/windows/Programs.cmake
              cmake/windows/utf8.manifest cmake/windows/utf8.rc
        DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
