#pragma once

#define SDL_MAIN_HANDLED
#define SDL_DISABLE_IMMINTRIN_H
#include <SDL2/SDL.h>
#include <SDL2/SDL_syswm.h>
#include <SDL2/SDL_vulkan.h>

#include <memory>

#include "common/shared_library.h"
#include "common/x11/xlib.h"

namespace marsh::sdl {

/// The functions of SDL that the device calls. A program that opens no window never loads the library.
struct Api {
  SharedLibrary library{"libSDL2-2.0.so.0"};
  MARSH_IMPORT(SDL_AddEventWatch);
  MARSH_IMPORT(SDL_ConvertPixels);
  MARSH_IMPORT(SDL_CreateColorCursor);
  MARSH_IMPORT(SDL_CreateRGBSurfaceWithFormatFrom);
  MARSH_IMPORT(SDL_CreateRenderer);
  MARSH_IMPORT(SDL_CreateSystemCursor);
  MARSH_IMPORT(SDL_CreateTexture);
  MARSH_IMPORT(SDL_CreateWindow);
  MARSH_IMPORT(SDL_CreateWindowFrom);
  MARSH_IMPORT(SDL_DelEventWatch);
  MARSH_IMPORT(SDL_DestroyRenderer);
  MARSH_IMPORT(SDL_DestroyTexture);
  MARSH_IMPORT(SDL_DestroyWindow);
  MARSH_IMPORT(SDL_EventState);
  MARSH_IMPORT(SDL_FreeCursor);
  MARSH_IMPORT(SDL_FreeSurface);
  MARSH_IMPORT(SDL_GL_CreateContext);
  MARSH_IMPORT(SDL_GL_DeleteContext);
  MARSH_IMPORT(SDL_GL_GetCurrentContext);
  MARSH_IMPORT(SDL_GL_GetProcAddress);
  MARSH_IMPORT(SDL_GL_MakeCurrent);
  MARSH_IMPORT(SDL_GL_ResetAttributes);
  MARSH_IMPORT(SDL_GL_SetAttribute);
  MARSH_IMPORT(SDL_GL_SetSwapInterval);
  MARSH_IMPORT(SDL_GL_SwapWindow);
  MARSH_IMPORT(SDL_GetClipboardText);
  MARSH_IMPORT(SDL_GetCurrentDisplayMode);
  MARSH_IMPORT(SDL_GetCurrentVideoDriver);
  MARSH_IMPORT(SDL_GetCursor);
  MARSH_IMPORT(SDL_GetDefaultCursor);
  MARSH_IMPORT(SDL_GetDisplayMode);
  MARSH_IMPORT(SDL_GetError);
  MARSH_IMPORT(SDL_GetHint);
  MARSH_IMPORT(SDL_GetHintBoolean);
  MARSH_IMPORT(SDL_GetKeyboardFocus);
  MARSH_IMPORT(SDL_GetModState);
  MARSH_IMPORT(SDL_GetMouseFocus);
  MARSH_IMPORT(SDL_GetMouseState);
  MARSH_IMPORT(SDL_GetNumDisplayModes);
  MARSH_IMPORT(SDL_GetWindowDisplayIndex);
  MARSH_IMPORT(SDL_GetWindowFlags);
  MARSH_IMPORT(SDL_GetWindowID);
  MARSH_IMPORT(SDL_GetWindowSize);
  MARSH_IMPORT(SDL_GetWindowSizeInPixels);
  MARSH_IMPORT(SDL_GetWindowSurface);
  MARSH_IMPORT(SDL_GetWindowWMInfo);
  MARSH_IMPORT(SDL_InitSubSystem);
  MARSH_IMPORT(SDL_JoystickClose);
  MARSH_IMPORT(SDL_JoystickGetAttached);
  MARSH_IMPORT(SDL_JoystickGetAxis);
  MARSH_IMPORT(SDL_JoystickGetButton);
  MARSH_IMPORT(SDL_JoystickGetDeviceInstanceID);
  MARSH_IMPORT(SDL_JoystickGetHat);
  MARSH_IMPORT(SDL_JoystickInstanceID);
  MARSH_IMPORT(SDL_JoystickName);
  MARSH_IMPORT(SDL_JoystickNumAxes);
  MARSH_IMPORT(SDL_JoystickNumButtons);
  MARSH_IMPORT(SDL_JoystickNumHats);
  MARSH_IMPORT(SDL_JoystickOpen);
  MARSH_IMPORT(SDL_JoystickUpdate);
  MARSH_IMPORT(SDL_MaximizeWindow);
  MARSH_IMPORT(SDL_MinimizeWindow);
  MARSH_IMPORT(SDL_NumJoysticks);
  MARSH_IMPORT(SDL_PeepEvents);
  MARSH_IMPORT(SDL_PremultiplyAlpha);
  MARSH_IMPORT(SDL_PumpEvents);
  MARSH_IMPORT(SDL_QuitSubSystem);
  MARSH_IMPORT(SDL_RenderCopy);
  MARSH_IMPORT(SDL_RenderPresent);
  MARSH_IMPORT(SDL_ResetHint);
  MARSH_IMPORT(SDL_RestoreWindow);
  MARSH_IMPORT(SDL_SetClipboardText);
  MARSH_IMPORT(SDL_SetCursor);
  MARSH_IMPORT(SDL_SetHint);
  MARSH_IMPORT(SDL_SetHintWithPriority);
  MARSH_IMPORT(SDL_SetRelativeMouseMode);
  MARSH_IMPORT(SDL_SetTextInputRect);
  MARSH_IMPORT(SDL_SetWindowDisplayMode);
  MARSH_IMPORT(SDL_SetWindowFullscreen);
  MARSH_IMPORT(SDL_SetWindowSize);
  MARSH_IMPORT(SDL_SetWindowTitle);
  MARSH_IMPORT(SDL_ShowCursor);
  MARSH_IMPORT(SDL_ShowWindow);
  MARSH_IMPORT(SDL_StartTextInput);
  MARSH_IMPORT(SDL_StopTextInput);
  MARSH_IMPORT(SDL_UpdateTexture);
  MARSH_IMPORT(SDL_UpdateWindowSurface);
  MARSH_IMPORT(SDL_Vulkan_CreateSurface);
  MARSH_IMPORT(SDL_Vulkan_GetInstanceExtensions);
  MARSH_IMPORT(SDL_WaitEventTimeout);
  MARSH_IMPORT(SDL_WarpMouseInWindow);
  MARSH_IMPORT(SDL_WasInit);
  MARSH_IMPORT(SDL_free);
};

/// An object of SDL's, with the function that frees it.
template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

}  // namespace marsh::sdl
