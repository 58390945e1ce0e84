#include "cli/flags/config_file.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <map>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/yaml.h"

namespace pmuscope {
namespace {

// A real config file has a few kilobytes. This limit stops a wrong path, such as a log or a device.
constexpr size_t kMaxConfigBytes = 1 << 20;

class ConfigReader {
 public:
  ConfigReader(std::string path, const std::vector<Flag>& flags) : path_(std::move(path)) {
    for (const Flag& flag : flags) {
      if (std::holds_alternative<Flag::Setter>(flag.target)) {
        flags_.emplace(flag.names.substr(flag.names.find("--") + 2), &flag);
      }
    }
  }

  std::map<const Flag*, ConfigValue> read() {
    try {
      read_section(load_yaml(read_user_file(path_, kMaxConfigBytes)), "");
      return values_;
    } catch (const ExcessYaml& error) {
      fail(error.mark, error.msg);
    } catch (const YAML::Exception& error) {
      fail(error.mark, fmt::format("not valid YAML: {}; use plain spaces, not tabs, and quote a "
                                   "value that starts with [ or {{",
                                   error.msg));
    }
  }

 private:
  [[noreturn]] void fail(const YAML::Mark& mark, std::string_view message) const {
    throw UsageError(fmt::format("{}:{}: {}", path_, mark.line + 1, message));
  }

  // A key may be written flat (log.level: debug) or nested (log: {level: debug}).
  void read_section(const YAML::Node& section, const std::string& prefix) {
    if (section.IsNull()) return;
    if (!section.IsMap()) fail(section.Mark(), "expected lines like 'log.level: debug'");
    for (const auto& entry : section) {
      const std::string key = prefix + entry.first.Scalar();
      const auto below = flags_.lower_bound(key + ".");
      const bool is_section = below != flags_.end() && below->first.starts_with(key + ".");
      if (flags_.contains(key) && !(is_section && entry.second.IsMap())) {
        read_value(key, entry.first.Mark(), entry.second);
      } else if (is_section) {
        read_section(entry.second, key + ".");
      } else {
        std::vector<std::string> keys;
        keys.reserve(flags_.size());
        for (const auto& [name, flag] : flags_) keys.push_back(name);
        fail(entry.first.Mark(),
             fmt::format("unknown key '{}'; did you mean '{}'?", key, nearest(key, keys)));
      }
    }
  }

  void read_value(const std::string& key, const YAML::Mark& mark, const YAML::Node& value) {
    if (const auto [first, fresh] = lines_.emplace(key, mark.line + 1); !fresh) {
      fail(mark, fmt::format("{} is also set on line {}; keep one", key, first->second));
    }
    if (value.IsNull()) return;
    const Flag& flag = *flags_.at(key);
    std::string text = value.Scalar();
    if (value.IsMap() || (value.IsSequence() && !flag.takes_many())) {
      fail(mark, fmt::format("{} takes one value; quote it if it starts with [ or {{", key));
    }
    for (const YAML::Node& item : value) {
      if (!item.IsScalar() || text.size() > kMaxConfigBytes) {
        fail(mark,
             fmt::format("{} takes a short list of words; quote one that starts with {{", key));
      }
      text += (text.empty() ? "" : flag.separator()) + item.Scalar();
    }
    text.erase(text.find_last_not_of('\n') + 1);  // a block scalar's last line break
    values_[&flag] = {text, fmt::format("{}:{}: {}", path_, mark.line + 1, key)};
  }

  std::string path_;
  std::map<std::string, const Flag*> flags_;
  std::map<std::string, int> lines_;
  std::map<const Flag*, ConfigValue> values_;
};

}  // namespace

std::map<const Flag*, ConfigValue> read_config_file(const std::string& path,
                                                    const std::vector<Flag>& flags) {
  return ConfigReader(path, flags).read();
}

}  // namespace pmuscope
