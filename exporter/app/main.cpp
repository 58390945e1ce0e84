#include <fmt/core.h>

#include <exception>

#include "app/command.h"
#include "app/command_line.h"
#include "base/capabilities.h"
#include "base/error.h"
#include "base/text.h"

int main(int argc, char** argv) {
  using namespace pmuscope;
  use_permitted_capabilities();
  try {
    const std::vector<Command> commands = {
        // One line for each, so that they are listed in this order.
        serve_command(), check_command(), events_command(), stat_command(),
        diff_command(),  top_command(),   hot_command(),
    };
    const Command* command = parse_command_line(commands, {argv + 1, argv + argc});
    return command == nullptr ? 0 : command->run();
  } catch (const std::exception& error) {
    fmt::print(stderr, "pmuscope: {}\n", printable(error.what()));
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}
