target_sources(marshlight_engine PRIVATE color.cpp geometry.cpp job_pool.cpp large_buffer.cpp logger.cpp ref.cpp)
