#include "cli/flags/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "cli/flags/config_file.h"

namespace pmuscope {
namespace {

using Words = std::vector<std::string>;

// Removes the command's name from the arguments. Without a name, the first command is meant.
const Command& take_command(const std::vector<Command>& commands, Words& arguments) {
  if (arguments.empty() || arguments.front().starts_with('-')) return commands.front();
  Words names;
  for (const Command& command : commands) {
    if (command.name == arguments.front()) {
      arguments.erase(arguments.begin());
      return command;
    }
    names.push_back(command.name);
  }
  throw UsageError(fmt::format("unknown command '{}'; did you mean '{}'? See pmuscope --help",
                               arguments.front(), nearest(arguments.front(), names)));
}

// Short flags may share a dash, as in `-ae cycles`. The first that takes a value takes the rest.
bool takes_next_word(const CLI::App& app, const std::string& word) {
  const auto takes_value = [&](const std::string& name) {
    const CLI::Option* option = app.get_option_no_throw(name);
    return option != nullptr && option->get_expected_min() > 0;
  };
  if (word.starts_with("--")) return takes_value(word);
  for (size_t i = 1; i < word.size(); ++i) {
    if (takes_value({'-', word[i]})) return i + 1 == word.size();
  }
  return false;
}

// Removes and returns the words that belong to another program: those after "--", or from that
// program's name on. In `stat sort -o FILE`, the -o is sort's. CLI11 must not see these words,
// because it would read "[a,b]" among them as a list.
Words take_verbatim(const Command& command, const CLI::App& app, Words& arguments) {
  auto word = arguments.begin();
  for (; word != arguments.end() && *word != "--"; ++word) {
    if (!word->starts_with('-')) {
      if (command.runs_a_program) break;
      continue;
    }
    if (takes_next_word(app, *word) && word + 1 != arguments.end()) ++word;
  }
  Words verbatim(word != arguments.end() && *word == "--" ? word + 1 : word, arguments.end());
  arguments.erase(word, arguments.end());
  return verbatim;
}

// CLI11 takes the words in reverse, and would give "--flag=" the next word as its value.
Words for_parser(const Words& arguments) {
  Words words;
  for (const std::string& word : arguments) {
    const bool empty_value = word.starts_with("--") && word.find('=') == word.size() - 1;
    words.push_back(empty_value ? word.substr(0, word.size() - 1) : word);
    if (empty_value) words.emplace_back();
  }
  std::ranges::reverse(words);
  return words;
}

std::string command_list(const std::vector<Command>& commands) {
  std::string text = "Commands (pmuscope COMMAND --help; serve is the default):";
  for (const Command& command : commands) {
    text += fmt::format("\n  {:8}{}", command.name, command.summary);
  }
  return text;
}

// Throws for a word that no flag has taken, and suggests what the user may have meant.
[[noreturn]] void reject(const Command& command, const CLI::App& app, const std::string& word) {
  Words names;
  for (const CLI::Option* option : app.get_options()) names.push_back(option->get_name());
  const std::string name = word.substr(0, word.find('='));
  if (command.way_for_perfs_flag != nullptr) {
    const std::string flag = name.starts_with("--") ? name : name.substr(0, 2);
    if (const std::string_view way = command.way_for_perfs_flag(flag); !way.empty()) {
      throw UsageError(
          fmt::format("{} is a flag of perf's that {} lacks; {}", flag, app.get_name(), way));
    }
  }
  throw UsageError(word.starts_with('-')
                       ? fmt::format("unknown flag {}; did you mean {}? See {} --help", name,
                                     nearest(name, names), app.get_name())
                       : fmt::format("unexpected '{}'; see {} --help", word, app.get_name()));
}

void set_flag(const Flag& flag, const std::string& value, const std::string& place) {
  try {
    std::get<Flag::Setter>(flag.target)(value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", place, error.what()));
  }
}

}  // namespace

const Command* parse_command_line(const std::vector<Command>& commands, Words arguments) {
  const Command& command = take_command(commands, arguments);

  // Declare the command's flags to CLI11.
  CLI::App app(command.summary, "pmuscope " + command.name);
  app.allow_extras();
  app.get_formatter()->column_width(38);
  app.set_version_flag("--version", "pmuscope " PMUSCOPE_VERSION, "Print the version and exit");
  if (&command == &commands.front()) app.footer(command_list(commands));
  std::string config_file;
  if (command.reads_config_file) {
    app.add_option("--config.file", config_file,
                   "YAML file with these flags as keys; the command line overrides it")
        ->type_name("FILE");
  }
  Words* word_list = nullptr;
  std::vector<std::pair<const CLI::Option*, const Flag*>> setters;
  for (const Flag& flag : command.flags) {
    if (flag.is_switch) {
      setters.emplace_back(app.add_flag(flag.names)->description(flag.help), &flag);
    } else if (std::holds_alternative<Flag::Setter>(flag.target)) {
      CLI::Option* option = app.add_option(flag.names)->description(flag.help);
      option->type_name(flag.value_name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
      if (option->get_positional()) option->multi_option_policy(CLI::MultiOptionPolicy::Throw);
      setters.emplace_back(option, &flag);
    } else if (const auto* on = std::get_if<bool*>(&flag.target)) {
      app.add_flag(flag.names, **on, flag.help);
    } else {
      Words* words = std::get<Words*>(flag.target);
      CLI::Option* option =
          app.add_option(flag.names, *words, flag.help)->type_name(flag.value_name);
      if (option->get_positional()) word_list = words;
      option->allow_extra_args(option->get_positional());
    }
  }

  // Parse the command line. No setter is called yet.
  const Words verbatim = take_verbatim(command, app, arguments);
  try {
    app.parse(for_parser(arguments));
  } catch (const CLI::Success& help) {
    app.exit(help);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see {} --help", error.what(), app.get_name()));
  }
  if (const Words extra = app.remaining(); !extra.empty()) reject(command, app, extra.front());
  if (!verbatim.empty()) {
    if (word_list == nullptr) reject(command, app, verbatim.front());
    word_list->insert(word_list->end(), verbatim.begin(), verbatim.end());
  }

  // Call each flag's setter, first with the config file's value and then with the command line's.
  std::map<const Flag*, ConfigValue> from_file;
  if (!config_file.empty()) from_file = read_config_file(config_file, command.flags);
  // The flags are set in the order of their declaration, since a flag may depend on an earlier one.
  for (const auto& [option, flag] : setters) {
    if (from_file.contains(flag)) set_flag(*flag, from_file[flag].text, from_file[flag].place);
    const Words& values = option->results();
    if (values.empty() || flag->in_order) continue;
    // A repeated list flag adds up, as perf's -e does. For any other flag, the last value wins.
    set_flag(*flag,
             flag->takes_many() ? CLI::detail::join(values, flag->separator()) : values.back(),
             option->get_name());
  }

  // Some flags have meaning by their position, such as -e and -G. Set those in the typed order.
  std::map<const CLI::Option*, size_t> uses;
  for (const CLI::Option* used : app.parse_order()) {
    for (const auto& [option, flag] : setters) {
      if (option != used || !flag->in_order) continue;
      set_flag(*flag, option->results().at(uses[option]++), option->get_name());
    }
  }
  return &command;
}

}  // namespace pmuscope
