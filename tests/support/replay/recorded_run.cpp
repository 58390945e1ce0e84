#include "support/replay/recorded_run.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace pmuscope::test {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr size_t kRegisterWords = 33;
constexpr size_t kMaxRecordingBytes = 64 << 20;

using Fields = std::vector<std::string_view>;

uint64_t number_in(std::string_view digits, int base = 16) {
  const std::optional<uint64_t> number = parse_integer<uint64_t>(digits, base);
  if (!number) throw Error("a recording has '" + std::string(digits) + "' in place of a number");
  return *number;
}

// The thread as the lines so far have described it.
class RecordedThread {
 public:
  void apply(std::string_view change) {
    const size_t equals = change.find('=');
    const std::string_view key = change.substr(0, equals);
    const std::string_view value = equals == change.npos ? "" : change.substr(equals + 1);
    if (const auto list = lists_.find(key); list != lists_.end()) {
      list->second.clear();
      for (const std::string_view each : split(value, ',')) list->second.push_back(number_in(each));
    } else if (key.starts_with('r')) {
      registers_.at(number_in(key.substr(1), 10)) = number_in(value);
    } else {
      memory_[number_in(key)] = number_in(value);
    }
  }

  RecordedSample sample(const Architecture& architecture) const {
    RecordedSample made{.copy = {.pc = registers_[architecture.pc_word],
                                 .start = lists_.at("copy").at(0),
                                 .end = lists_.at("copy").at(1)},
                        .walk = lists_.at("walk"),
                        .callers = lists_.at("callers")};
    StackCopy& copy = made.copy;
    made.walk.insert(made.walk.begin(), copy.pc);
    for (size_t number = 0; number < architecture.registers; ++number)
      copy.registers[number] = registers_[architecture.word_of(number)];
    const uint64_t base = copy.start - copy.start % kPageBytes;
    made.has_page.assign((copy.end - base + kPageBytes - 1) / kPageBytes, 1);
    made.words.resize(made.has_page.size() * kPageBytes / sizeof(uint64_t));
    for (const auto& [address, word] : memory_) {
      if (address >= copy.start && address < copy.end)
        made.words.at((address - base) / sizeof(uint64_t)) = word;
    }
    return made;
  }

 private:
  std::array<uint64_t, kRegisterWords> registers_{};
  std::map<uint64_t, uint64_t> memory_;
  std::map<std::string_view, std::vector<uint64_t>> lists_ = {
      {"copy", {}}, {"walk", {}}, {"callers", {}}};
};

const Architecture* architecture_named(std::string_view name) {
  const auto found = std::ranges::find(kArchitectures, name, &Architecture::name);
  if (found == kArchitectures.end()) throw Error("no architecture is named " + std::string(name));
  return *found;
}

Mapping mapping_in(const Fields& fields, const std::filesystem::path& folder) {
  const std::string path = folder / fields[4];
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) throw system_failure("find " + path, errno);
  return {number_in(fields[1]), number_in(fields[2]), number_in(fields[3]),
          status.st_dev,        status.st_ino,        path};
}

}  // namespace

RecordedRun load_recorded_run(const std::string& name) {
  const std::filesystem::path folder = std::filesystem::path(RECORDINGS_DIR) / name;
  const std::string text = read_user_file(folder / "samples.txt", kMaxRecordingBytes);
  RecordedRun run;
  RecordedThread thread;
  for (const std::string_view line : split(text, '\n')) {
    const Fields fields = split(line, ' ');
    if (fields.size() == 2 && fields[0] == "architecture") {
      run.architecture = architecture_named(fields[1]);
    } else if (fields.size() == 5 && fields[0] == "map") {
      run.mappings.push_back(mapping_in(fields, folder));
    } else if (run.architecture && fields.at(0) == "sample") {
      for (size_t i = 1; i < fields.size(); ++i) thread.apply(fields[i]);
      run.samples.push_back(thread.sample(*run.architecture));
    } else {
      throw Error("the recording " + name + " has an unexpected line: " + std::string(line));
    }
  }
  return run;
}

}  // namespace pmuscope::test
