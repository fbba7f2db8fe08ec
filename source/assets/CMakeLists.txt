find_package(PkgConfig REQUIRED)
set(modules libjpeg pugixml spng tinygltf zlib)
pkg_check_modules(MARSHLIGHT_FORMATS REQUIRED IMPORTED_TARGET GLOBAL ${modules})
# The installed package looks for the same ones.
set_property(TARGET marshlight_engine PROPERTY MARSHLIGHT_FORMAT_MODULES ${modules})
target_link_libraries(marshlight_engine PRIVATE PkgConfig::MARSHLIGHT_FORMATS)

target_sources(marshlight_engine PRIVATE animation_keys.cpp decompose.cpp image.cpp load_context.cpp model_formats.cpp
                                         model_loader.cpp sky_box.cpp texture_table.cpp)

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
