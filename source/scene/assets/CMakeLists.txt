target_sources(marshlight_engine PRIVATE asset_cache.cpp asset_store.cpp load_queue.cpp)
