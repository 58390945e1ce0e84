#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "base/error.h"
#include "base/output.h"
#include "cli/flags/command.h"
#include "cli/flags/shared_flags.h"
#include "cli/target/interrupts.h"
#include "cli/target/target.h"
#include "cli/top/screen.h"
#include "counting/engine/engine.h"

namespace pmuscope {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxTopProcesses = 32'768;

struct TopOptions {
  TopView view;
  Duration interval = 2s;
  size_t iterations = SIZE_MAX;
  bool plain = false;
  HostOptions host;
  EngineOptions engine;
  NameOptions names = name_options_from_environment();
};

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

Flag sort_flag(TopView& view) {
  std::vector<std::string> names;
  for (const Formula& column : top_columns()) names.push_back(column.top->name);
  return {"--sort", "COLUMN",
          fmt::format("{} or {} (default {})", fmt::join(names.begin(), names.end() - 1, ", "),
                      names.back(), names.front()),
          [&view, names](const std::string& value) {
            const std::string name = parse_choice(value, names);
            view.sort_column = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
          }};
}

// Returns when the user quits, or after the iterations.
int run_top(TopOptions options) {
  const bool full_screen = !options.plain && has_terminal();
  std::string& level = options.host.log_level;
  if (level == "info") level = full_screen ? "error" : "warn";
  options.host.configure_log();
  // A warning about the socket would not be seen behind the table, so a bad one is an error.
  const std::string& socket = options.names.containers_socket;
  if (!socket.empty()) require_container_engine(socket);

  options.engine.host = options.host.host;
  options.engine.process_by = PMU_BY_PID;
  options.engine.ledger.max_processes = kMaxTopProcesses;
  options.engine.ledger.retention = 2 * options.interval;
  const Interrupts interrupts;
  Engine engine(options.engine);
  mention_excluded_cpus(engine.excluded_cpus());
  const NameDirectory names(options.names);
  engine.start();
  std::unique_ptr<TopScreen> screen;
  if (full_screen) screen = std::make_unique<TopScreen>(options.view);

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
  return 0;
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
      sort_flag(options->view),
      {"--processes", "N", "Processes to show under each cgroup (default 5)",
       set_count(options->view.processes, 0, kMaxTopProcesses)},
      {"--plain", "", "Print snapshots, as when not on a terminal", &options->plain},
      containers_socket_flag(options->names),
      program_mode_flag(options->engine.programs),
      program_name_flag(options->engine.programs),
  };
  return {"top", "Show a live table of cgroups and their processes",
          with_host_flags(std::move(flags), options->host),
          [options] { return run_top(*options); }};
}

}  // namespace pmuscope
