#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "app/command.h"
#include "app/interrupts.h"
#include "app/output.h"
#include "app/subject.h"
#include "app/top_screen.h"
#include "base/error.h"
#include "base/log.h"
#include "engine/engine.h"

namespace pmuscope {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxTopProcesses = 32'768;

struct TopOptions {
  ServeOptions host;
  TopView view;
  Duration interval = 2s;
  size_t iterations = SIZE_MAX;
  bool plain = false;
};

bool has_terminal() {
  const char* type = std::getenv("TERM");
  return ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0 && type != nullptr &&
         std::string_view(type) != "dumb";
}

// Returns false if the user quits first.
bool wait_for_next_frame(Time due, const Interrupts& interrupts, TopScreen* screen) {
  // The signal that tells of a new size may go to another thread and leave this one asleep.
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

int run_top(TopOptions& options) {
  const bool full_screen = !options.plain && has_terminal();
  if (options.host.log_level == "info") options.host.log_level = full_screen ? "error" : "warn";
  log::configure(options.host.log_level, options.host.log_format);
  EngineOptions& engine_options = options.host.engine;
  engine_options.process_by = PMU_BY_PID;
  engine_options.ledger.max_processes = kMaxTopProcesses;
  engine_options.ledger.retention = 2 * options.interval;

  const Interrupts interrupts;
  Engine engine(engine_options);
  mention_excluded_cpus(engine.excluded_cpus());
  const NameDirectory names(options.host.kubernetes);
  engine.start();
  std::unique_ptr<TopScreen> screen;
  if (full_screen) screen = std::make_unique<TopScreen>(options.view);

  std::shared_ptr<const Report> before = engine.collect(&names);
  for (size_t shown = 0; shown < options.iterations; ++shown) {
    // The first picture comes quickly.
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
  return 0;
}

void set_sort_column(TopView& view, const std::string& value) {
  std::vector<std::string> names;
  names.reserve(kTopColumns.size());
  for (const TopColumn& column : kTopColumns) names.emplace_back(column.name);
  std::string name;
  set_choice(name, names)(value);
  view.sort_column = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
}

}  // namespace

Command top_command() {
  const auto options = std::make_shared<TopOptions>();
  std::vector<Flag> flags = {
      {"--interval", "DURATION", "Time between snapshots, 100ms or more (default 2s)",
       [options](const std::string& value) {
         options->interval = parse_duration(value);
         if (options->interval < 100ms) throw UsageError("give 100ms or more");
       }},
      {"-n,--iterations", "N", "Stop after N snapshots (default: at q or Ctrl-C)",
       set_count(options->iterations, 1, 1'000'000'000)},
      {"--sort", "COLUMN", "cpu, ipc, itlb, dtlb, faults or switches (default cpu)",
       [options](const std::string& value) { set_sort_column(options->view, value); }},
      {"--processes", "N", "Processes to show under each cgroup (default 5)",
       set_count(options->view.processes, 0, kMaxTopProcesses)},
      {"--plain", "", "Print snapshots, as when not on a terminal", &options->plain},
  };
  for (Flag& flag : host_flags(options->host)) flags.push_back(std::move(flag));
  return {"top", "Show a live table of cgroups and their processes", std::move(flags),
          [options] { return run_top(*options); }};
}

}  // namespace pmuscope
