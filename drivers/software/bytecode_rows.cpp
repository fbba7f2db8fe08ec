// Lets rows share memory, so that a kernel's working set stays in the first-level cache.

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "software/bytecode.h"

namespace marsh::software {
namespace {

/// Counts steps and operations, in the order of the code.
using Time = std::size_t;
constexpr Time kForever = std::numeric_limits<Time>::max();

struct Life {
  Time begin = kForever;
  Time end = 0;
  /// Of the rows that must follow one another from this one.
  int width = 1;
};

/// Calls `visit(row)` for each row of each operation of `step`, and `advance()` between operations.
template <class Visit, class Advance>
void forEachRow(Bytecode& bytecode, Step& step, const Visit& visit, const Advance& advance) {
  const auto visitIfRow = [&](Place& place) {
    if (place > 0) visit(place);
  };
  if (step.kind == Step::Kind::ComputeRows) {
    for (Operation& operation : std::span(bytecode.operations).first(step.detail).subspan(step.index)) {
      for (Place* place : {&operation.first, &operation.second, &operation.third, &operation.result})
        visitIfRow(*place);
      advance();
    }
  }
  std::ranges::for_each(step.operands, visitIfRow);
  visitIfRow(step.result);
}

std::vector<Life> measureLives(Bytecode& bytecode, Place rowCount) {
  std::vector<Life> lives(rowCount + 1);
  std::vector<Time> stepTimes;
  Time now = 0;
  for (Step& step : bytecode.steps) {
    stepTimes.push_back(++now);
    const auto use = [&](Place row) {
      lives[row].begin = std::min(lives[row].begin, now);
      lives[row].end = std::max(lives[row].end, step.kind == Step::Kind::Output ? kForever : now);
    };
    forEachRow(bytecode, step, use, [&] { ++now; });
    if (step.result > 0) {
      lives[step.result].width = step.width;
      for (int channel = 1; channel < step.width; ++channel) use(step.result + channel);
    }
    if (step.kind != Step::Kind::Repeat) continue;
    // What a loop takes from before it is needed again in its next turn.
    const Time top = stepTimes[step.index];
    for (Life& life : lives) {
      if (life.begin < top && life.end >= top) life.end = std::max(life.end, now);
    }
  }
  return lives;
}

class RowPool {
 public:
  /// The first of `width` rows that follow one another, and are free at `now`.
  int take(int width, Time now) {
    for (; !busy_.empty() && busy_.begin()->first < now; busy_.erase(busy_.begin()))
      free_.insert(busy_.begin()->second);
    int length = 0;
    for (auto row = free_.begin(); row != free_.end(); ++row) {
      length = length > 0 && *std::prev(row) == *row - 1 ? length + 1 : 1;
      if (length < width) continue;
      const int first = *row - width + 1;
      free_.erase(free_.find(first), std::next(row));
      return first;
    }
    size_ += width;
    return size_ - width;
  }

  void giveBackAfter(int row, Time end) { busy_.emplace(end, row); }
  [[nodiscard]] int size() const { return size_; }

 private:
  std::set<int> free_;
  std::multimap<Time, int> busy_;
  int size_ = 0;
};

constexpr Place placeOfRow(int row) {
  return static_cast<Place>(kMaxLanes + row * kRowStride);
}

}  // namespace

std::size_t allocateRows(Bytecode& bytecode, Place rowCount) {
  const std::vector<Life> lives = measureLives(bytecode, rowCount);
  std::vector<Place> places(lives.size());
  RowPool pool;
  // Rows are met in the order in which their lives begin.
  const auto assign = [&](Place& row) {
    if (places[row] == kNowhere) {
      const int first = pool.take(lives[row].width, lives[row].begin);
      for (int channel = 0; channel < lives[row].width; ++channel) {
        places[row + channel] = placeOfRow(first + channel);
        pool.giveBackAfter(first + channel, lives[row + channel].end);
      }
    }
    row = places[row];
  };
  for (Step& step : bytecode.steps) forEachRow(bytecode, step, assign, [] {});
  return placeOfRow(pool.size());
}

}  // namespace marsh::software
