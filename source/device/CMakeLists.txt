target_sources(marshlight_engine PRIVATE device_stub.cpp event_receivers.cpp timer.cpp)
