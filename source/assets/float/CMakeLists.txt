target_sources(marshlight_engine PRIVATE array_files.cpp float_image_io.cpp radiance_decoder.cpp radiance_header.cpp)
