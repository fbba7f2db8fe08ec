marshlight_add_tests(environment panorama_test.cpp radiance_test.cpp surface_files_test.cpp ../drivers/canvas.cpp)
