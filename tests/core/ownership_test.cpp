#include <gtest/gtest.h>
#include <marshlight/core/ref.h>

#include <vector>

#include "core/handle_pool.h"
#include "support/expect_error.h"

namespace marsh {
namespace {

class Watched : public RefCounted {
 public:
  explicit Watched(bool& deleted) : deleted_(deleted) {}
  ~Watched() override { deleted_ = true; }

 private:
  bool& deleted_;
};

TEST(Ref, CountsAnObjectWithARetainAndAReleaseOfItsOwn) {
  struct Gripper : RefCounted {
    void retain() { ++calls; }
    void release() { ++calls; }
    int calls = 0;
  };
  const auto gripper = makeRef<Gripper>();
  std::vector<Ref<Gripper>> copies(2, gripper);
  copies.pop_back();
  EXPECT_EQ(gripper->getReferenceCount(), 2u);
  EXPECT_EQ(gripper->calls, 0);
}

TEST(Ref, DeletesWithTheLastHolder) {
  bool deleted = false;
  Ref<Watched> first = makeRef<Watched>(deleted);
  Ref<RefCounted> second = first;
  EXPECT_EQ(first->getReferenceCount(), 2u);
  first = nullptr;
  EXPECT_FALSE(deleted);
  second = nullptr;
  EXPECT_TRUE(deleted);
}

TEST(HandlePool, RefusesAHandleWhoseSlotWasUsedAgain) {
  HandlePool<Handle<int>, int> pool;
  const auto old = pool.add(1);
  pool.remove(old);
  const auto fresh = pool.add(2);
  EXPECT_EQ(fresh.index, old.index);
  EXPECT_EQ(pool[fresh], 2);
  EXPECT_TRUE(test::failsWith([&] { pool.remove(old); }, {"stale"}));
  EXPECT_TRUE(test::failsWith([&] { pool.remove({}); }, {"stale"}));
}

}  // namespace
}  // namespace marsh
