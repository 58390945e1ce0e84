#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace pmuscope {

// One flag or positional argument. Only command_line.cpp knows the parsing library.
struct Flag {
  using Setter = std::function<void(const std::string&)>;  // throws UsageError for a bad value

  std::string names;       // "-e,--events", or a bare word for a positional argument
  std::string value_name;  // "LIST"
  std::string help;        // ends with the default, if there is one
  std::variant<Setter, bool*, std::vector<std::string>*> target;
  // The flag may be repeated, and its values may hold commas. The setter gets all values at once,
  // separated by zero bytes.
  bool repeats = false;
  // The flag may be given without a value, and the setter then gets "true".
  bool is_switch = false;
  // The setter is called once for each use. Calls for all such flags follow the typed order.
  bool in_order = false;

  bool takes_many() const { return repeats || value_name == "LIST"; }
  std::string separator() const { return {repeats ? '\0' : ','}; }
};

// A subcommand. The flags write into state that `run` owns.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Flag> flags;
  std::function<int()> run;  // returns the exit status, or throws Error or UsageError
  bool reads_config_file = false;
  bool runs_a_program = false;  // the flags end at that program's name
  // Given a flag of perf's that this command lacks, returns advice on how to do the same.
  std::string_view (*way_for_perfs_flag)(std::string_view flag) = nullptr;
};

// These two throw UsageError. A choice may be typed in any case, and is returned in lower case.
size_t parse_count(const std::string& text, size_t least, size_t most);
std::string parse_choice(const std::string& text, const std::vector<std::string>& choices);

Flag::Setter set_text(std::string& target);
Flag::Setter set_switch(bool& target);
Flag::Setter set_count(size_t& target, size_t least, size_t most);
Flag::Setter set_choice(std::string& target, const std::vector<std::string>& choices);

Command serve_command();
Command check_command();
Command events_command();
Command stat_command();
Command diff_command();
Command top_command();
Command hot_command();
Command pages_command();
Command release_command();
Command rules_command();

}  // namespace pmuscope
