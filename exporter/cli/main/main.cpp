#include <cerrno>
#include <cstdio>
#include <exception>

#include "base/capabilities.h"
#include "base/error.h"
#include "base/output.h"
#include "cli/flags/command.h"
#include "cli/flags/command_line.h"

int main(int argc, char** argv) {
  using namespace pmuscope;
  occupy_closed_streams();
  use_permitted_capabilities();
  try {
    const std::vector<Command> commands = {
        // One line for each, so that they are listed in this order.
        serve_command(), check_command(), events_command(), stat_command(),    diff_command(),
        top_command(),   hot_command(),   pages_command(),  release_command(), rules_command(),
    };
    const Command* command = parse_command_line(commands, {argv + 1, argv + argc});
    const int status = command == nullptr ? 0 : command->run();
    if (std::fflush(stdout) != 0) throw system_failure("write to standard output", errno);
    return status;
  } catch (const std::exception& error) {
    tell_user(error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
