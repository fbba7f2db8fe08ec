#pragma once

// A host application may have included Xlib, whose macros would break these two names.
#pragma push_macro("CursorShape")
#pragma push_macro("None")
#undef CursorShape
#undef None

// All that a program needs. A port to a new platform includes <marshlight/factory/port.h> as well.
#include <marshlight/assets/float_image.h>
#include <marshlight/assets/image.h>
#include <marshlight/assets/image_io.h>
#include <marshlight/assets/material_properties.h>
#include <marshlight/assets/mesh_data.h>
#include <marshlight/assets/model_data.h>
#include <marshlight/core/color.h>
#include <marshlight/core/error.h>
#include <marshlight/core/event.h>
#include <marshlight/core/geometry.h>
#include <marshlight/core/key.h>
#include <marshlight/core/logger.h>
#include <marshlight/core/ref.h>
#include <marshlight/device/creation_parameters.h>
#include <marshlight/device/device.h>
#include <marshlight/device/input_state.h>
#include <marshlight/device/keyboard.h>
#include <marshlight/device/timer.h>
#include <marshlight/factory/create_device.h>
#include <marshlight/io/file_system.h>
#include <marshlight/scene/camera_node.h>
#include <marshlight/scene/child_list.h>
#include <marshlight/scene/draw_context.h>
#include <marshlight/scene/drawable_node.h>
#include <marshlight/scene/light_node.h>
#include <marshlight/scene/mesh_node.h>
#include <marshlight/scene/model_node.h>
#include <marshlight/scene/node.h>
#include <marshlight/scene/orbit_camera.h>
#include <marshlight/scene/primitives.h>
#include <marshlight/scene/scene_manager.h>
#include <marshlight/video/driver_type.h>
#include <marshlight/video/environment.h>
#include <marshlight/video/material.h>
#include <marshlight/video/mesh.h>
#include <marshlight/video/resource.h>
#include <marshlight/video/surface.h>
#include <marshlight/video/surface_images.h>
#include <marshlight/video/texture.h>
#include <marshlight/video/video_driver.h>
#include <marshlight/video/view.h>

#pragma pop_macro("None")
#pragma pop_macro("CursorShape")
