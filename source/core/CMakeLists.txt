target_sources(marshlight_engine PRIVATE byte_reader.cpp text.cpp color.cpp geometry.cpp job_pool.cpp large_buffer.cpp logger.cpp ref.cpp)
