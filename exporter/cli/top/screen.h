#pragma once

#include <cstddef>

#include "cli/top/table.h"

struct screen;

namespace pmuscope {

// The terminal, in full-screen mode for as long as this lives.
class TopScreen {
 public:
  // Throws Error if the terminal's type is unknown.
  explicit TopScreen(const TopView& view);
  TopScreen(const TopScreen&) = delete;
  ~TopScreen();

  void show(TopFrame frame);

  // Acts on the keys and size changes so far, without waiting. Returns false to quit.
  bool handle_input();

 private:
  void press(int key);
  void draw();

  screen* screen_;
  TopFrame frame_;
  TopView view_;
  int scrolled_ = 0;
};

}  // namespace pmuscope
