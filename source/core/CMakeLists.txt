target_sources(marshlight_engine PRIVATE color.cpp geometry.cpp job_pool.cpp logger.cpp ref.cpp)
