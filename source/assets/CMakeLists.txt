find_package(PkgConfig REQUIRED)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL spng libdeflate libjpeg)

target_sources(marshlight_engine PRIVATE image.cpp image_io.cpp png_decoder.cpp png_encoder.cpp)
target_link_libraries(marshlight_engine PRIVATE PkgConfig::IMAGE_CODECS)
