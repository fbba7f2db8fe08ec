#include "program_test.h"

namespace marsh::test {
namespace {

using Viewer = ProgramTest;

TEST_F(Viewer, SavesWhatRenderDrawsAfterItsFrames) {
  const Desktop desktop;
  Process viewer(
      {kTool, "view", "--size", "320x200", "--driver", "software", "--frames", "3", "-o", folder / "view.png"});
  ASSERT_EQ(viewer.wait(), 0);
  EXPECT_TRUE(loadImage(FileSystem(), folder / "view.png") == render({"--msaa", "1", "--size", "320x200"}));
}

TEST_F(Viewer, RedrawsForTheMouseAndAResizeAndClosesOnEscape) {
  const Image framed = render({"--msaa", "1", "--size", "320x200"});
  const Image resized = render({"--msaa", "1", "--size", "200x300"});
  Desktop desktop;
  desktop.startWindowManager();
  Process viewer({kTool, "view", "--size", "320x200", "--driver", "software"});
  desktop.waitForWindow();
  const auto shows = [&](const Image& picture) { return eventually([&] { return desktop.capture() == picture; }); };
  const auto changesUntilReframed = [&](const Command& action) {
    desktop.act(action);
    const bool changed = eventually([&] { return desktop.capture() != resized; });
    desktop.act({"key", "f"});
    return changed;
  };
  ASSERT_TRUE(shows(framed));
  desktop.act({"windowsize", "--sync", "WINDOW", "200", "300"});
  ASSERT_TRUE(shows(resized));

  desktop.act({"windowfocus", "--sync", "WINDOW", "mousemove", "--window", "WINDOW", "100", "100"});
  EXPECT_TRUE(changesUntilReframed({"click", "4"}));
  ASSERT_TRUE(shows(resized));
  EXPECT_TRUE(changesUntilReframed({"mousedown", "1", "mousemove_relative", "30", "10", "mouseup", "1"}));
  desktop.act({"key", "Escape"});
  EXPECT_EQ(viewer.wait(), 0);
}

}  // namespace
}  // namespace marsh::test
