target_sources(marshlight_engine PRIVATE image_io.cpp jpeg_decoder.cpp png_decoder.cpp png_encoder.cpp)
