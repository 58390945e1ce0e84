#include "workload/program.h"

#include "base/text.h"

namespace pmuscope {

std::vector<InterpreterName> ProgramNamer::interpreters() const {
  return {{"python", false, true}, {"sh", true, true}};
}

std::string ProgramNamer::program_of(std::string_view command_line) const {
  const std::vector<std::string_view> words = split(command_line, '\0');
  if (words.size() < 2 || !(words[1].ends_with(".py") || words[1].ends_with(".sh"))) return {};
  return valid_utf8(words[1].substr(words[1].rfind('/') + 1));
}

std::string folded_thread_name(std::string_view name) {
  return valid_utf8(name.substr(0, name.find_last_not_of("0123456789") + 1));
}

}  // namespace pmuscope
