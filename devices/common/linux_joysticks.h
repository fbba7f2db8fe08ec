#pragma once

#include <linux/joystick.h>
#include <marshlight/device/device.h>

#include <list>
#include <string>
#include <vector>

namespace marsh {

/// The joysticks that Linux offers as the files js0, js1 and so on of a folder, as they come and go.
class LinuxJoysticks {
 public:
  /// A folder that is not there has no joysticks.
  explicit LinuxJoysticks(std::string folder);

  /// A file that can be read when `pump` has something to do, or -1.
  [[nodiscard]] int getFile() const { return readiness_.get(); }
  /// Posts what has happened, and never blocks.
  void pump(Device& device);

 private:
  class File {
   public:
    explicit File(int number) : number_(number) {}
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();
    [[nodiscard]] int get() const { return number_; }

   private:
    int number_;
  };
  /// Linux reports a hat as two axes.
  struct Axis {
    int index = 0;
    bool isHat = false;
    int direction = 0;
  };
  struct Stick {
    Stick(std::string fileName, int number, int newId) : name(std::move(fileName)), file(number), id(newId) {}

    std::string name;
    File file;
    int id;
    bool announced = false;
    std::vector<Axis> axes;
    std::vector<glm::ivec2> hats;
  };

  void scan();
  void watch(int file) const;
  /// False once it is unplugged.
  bool read(Stick& stick, Device& device);
  void announce(Stick& stick, Device& device) const;
  static void post(Stick& stick, const js_event& change, Device& device);

  std::string folder_;
  File readiness_;
  File folderChanges_;
  std::list<Stick> sticks_;
  int lastId_ = 0;
  std::vector<js_event> changes_;
};

}  // namespace marsh
