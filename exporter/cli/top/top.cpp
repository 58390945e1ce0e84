#include "cli/top/top.h"

#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/output.h"
#include "cli/target/interrupts.h"
#include "cli/target/target.h"
#include "cli/top/screen.h"
#include "counting/engine/engine.h"

namespace pmuscope {
namespace {

using namespace std::chrono_literals;

bool has_terminal() {
  const char* type = std::getenv("TERM");
  return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0 && type != nullptr &&
         std::string_view(type) != "dumb";
}

// Returns false if the user quits first.
bool wait_for_next_frame(Time due, const Interrupts& interrupts, TopScreen* screen) {
  // SIGWINCH may go to another thread and not wake this one, so poll with a short timeout.
  constexpr auto kLongestSleep = 200ms;
  std::array<pollfd, 2> waits = {{{interrupts.fd(), POLLIN}, {screen ? STDIN_FILENO : -1, POLLIN}}};
  do {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now());
    ::poll(waits.data(), waits.size(),
           static_cast<int>(std::clamp(left, 0ms, kLongestSleep).count()));
    if (interrupts.take() || (waits[1].revents & (POLLHUP | POLLERR)) != 0) return false;
    if (screen && !screen->handle_input()) return false;
  } while (Clock::now() < due);
  return true;
}

void print_frame(const TopFrame& frame, const TopView& view) {
  std::string text = frame.summary + '\n';
  for (const TopLine& line : top_lines(frame, view, std::nullopt)) text += line.text + '\n';
  Output(STDOUT_FILENO).write(text + '\n');
}

}  // namespace

bool uses_full_screen(const TopOptions& options) { return !options.plain && has_terminal(); }

void run_top(const TopOptions& options, EngineOptions engine_options,
             const NameOptions& kubernetes) {
  engine_options.process_by = PMU_BY_PID;
  engine_options.ledger.max_processes = kMaxTopProcesses;
  engine_options.ledger.retention = 2 * options.interval;

  const Interrupts interrupts;
  Engine engine(engine_options);
  mention_excluded_cpus(engine.excluded_cpus());
  const NameDirectory names(kubernetes);
  engine.start();
  std::unique_ptr<TopScreen> screen;
  if (uses_full_screen(options)) screen = std::make_unique<TopScreen>(options.view);

  std::shared_ptr<const Report> before = engine.collect(&names);
  for (size_t shown = 0; shown < options.iterations; ++shown) {
    // Show the first frame quickly.
    const Duration wait =
        screen && shown == 0 ? std::min<Duration>(options.interval, 300ms) : options.interval;
    if (!wait_for_next_frame(before->time + wait, interrupts, screen.get())) break;
    std::shared_ptr<const Report> after = engine.collect(&names);
    TopFrame frame = top_frame(engine.plan(), *before, *after);
    engine.note_delivered(*after);
    before = std::move(after);
    if (screen) {
      screen->show(std::move(frame));
    } else {
      print_frame(frame, options.view);
    }
  }
}

}  // namespace pmuscope
