target_sources(marshlight_engine PRIVATE block_compression.cpp bmp_decoder.cpp dds_decoder.cpp image_io.cpp jpeg_codec.cpp
                                         pcx_decoder.cpp pixel_rows.cpp png_decoder.cpp png_encoder.cpp tga_decoder.cpp)
