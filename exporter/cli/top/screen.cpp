#include "cli/top/screen.h"

#define NCURSES_NOMACROS
#include <curses.h>

#include <algorithm>
#include <clocale>

#include "base/error.h"

namespace pmuscope {
namespace {

constexpr int kFixedScreenRows = 3;  // the summary, the heading and the keys

void put_line(int row, const std::string& text, attr_t style) {
  if (wmove(stdscr, row, 0) == ERR) return;
  wattrset(stdscr, static_cast<int>(style));
  // What is too long spills into the next row, so that row is cleared before it is drawn.
  wclrtobot(stdscr);
  waddstr(stdscr, text.c_str());
}

}  // namespace

TopScreen::TopScreen(const TopView& view) : view_(view) {
  std::setlocale(LC_CTYPE, "");
  screen_ = newterm(nullptr, stdout, stdin);
  if (screen_ == nullptr) {
    throw Error("the terminal type in $TERM is unknown here; set TERM=xterm, or use --plain");
  }
  cbreak();
  noecho();
  keypad(stdscr, true);
  nodelay(stdscr, true);
  curs_set(0);
}

TopScreen::~TopScreen() {
  endwin();
  delscreen(screen_);
}

void TopScreen::show(TopFrame frame) {
  frame_ = std::move(frame);
  draw();
}

bool TopScreen::handle_input() {
  for (int key = wgetch(stdscr); key != ERR; key = wgetch(stdscr)) {
    if (key == 'q') return false;
    press(key);
    draw();
  }
  return true;
}

void TopScreen::press(int key) {
  view_.press(key);
  if (key == KEY_LEFT) view_.step_sort_column(-1);
  if (key == KEY_RIGHT) view_.step_sort_column(1);
  const int page = std::max(1, getmaxy(stdscr) - kFixedScreenRows);
  if (key == KEY_UP) scrolled_ -= 1;
  if (key == KEY_DOWN) scrolled_ += 1;
  if (key == KEY_PPAGE) scrolled_ -= page;
  if (key == KEY_NPAGE) scrolled_ += page;
  if (key == KEY_HOME) scrolled_ = 0;
}

void TopScreen::draw() {
  const int height = getmaxy(stdscr);
  const std::vector<TopLine> table = top_lines(frame_, view_, static_cast<size_t>(getmaxx(stdscr)));
  const int body = static_cast<int>(table.size()) - 1;
  const int room = height - kFixedScreenRows;
  scrolled_ = std::clamp(scrolled_, 0, std::max(0, body - room));

  put_line(0, frame_.summary, A_NORMAL);
  put_line(1, table[0].text, A_REVERSE);
  int shown = 0;
  for (; shown < room && scrolled_ + shown < body; ++shown) {
    const TopLine& line = table[static_cast<size_t>(scrolled_) + static_cast<size_t>(shown) + 1];
    put_line(2 + shown, line.text, line.is_cgroup ? A_BOLD : A_NORMAL);
  }
  put_line(2 + shown, "", A_NORMAL);
  if (room > 0) put_line(height - 1, top_keys(), A_DIM);
  wrefresh(stdscr);
}

}  // namespace pmuscope
