#include "workloads/cgroups/stat_reader.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"

namespace pmuscope {

CgroupStatValues CgroupStatReader::read_one(const std::string& path) const {
  CgroupStatValues values;
  if (!path.starts_with('/')) return values;
  std::map<std::string_view, std::string> files;  // each is read once
  for (size_t i = 0; i < kCgroupStats.size(); ++i) {
    const CgroupStat& stat = kCgroupStats[i];
    // On a hybrid host, memory may be in another tree than the one that is followed.
    const bool is_memory = stat.v2.file.starts_with("memory.");
    const std::string& mount = is_memory ? hierarchy_.memory_mount : hierarchy_.mount;
    const bool v1 = is_memory ? hierarchy_.memory_is_v1 : hierarchy_.kind != PMU_V2;
    const CgroupField& field = v1 ? stat.v1 : stat.v2;
    // On v2 a cgroup's figures include its children's, so the root's would count everything twice.
    if (mount.empty() || field.file.empty() || (path == "/" && !v1)) continue;

    const auto [file, is_new] = files.try_emplace(field.file);
    if (is_new) {
      const std::string name = mount + path + '/' + std::string(field.file);
      file->second = read_kernel_file(name).value_or("");
    }
    if (const std::optional<uint64_t> number = number_after(file->second, field.key)) {
      values[i] = static_cast<double>(*number) * stat.scale;
    }
  }
  return values;
}

std::map<std::string, CgroupStatValues> CgroupStatReader::read(
    const std::vector<std::string>& paths, Time now) {
  std::map<std::string, Reading> kept;
  std::vector<std::pair<const std::string, Reading>*> by_age;
  for (const std::string& path : paths) {
    kept.insert(readings_.extract(path));
    by_age.push_back(&*kept.try_emplace(path).first);
  }
  readings_ = std::move(kept);

  std::stable_sort(by_age.begin(), by_age.end(),
                   [](const auto* a, const auto* b) { return a->second.time < b->second.time; });
  by_age.resize(std::min(by_age.size(), kReadsPerCall));
  for (auto* entry : by_age) entry->second = {now, read_one(entry->first)};

  std::map<std::string, CgroupStatValues> figures;
  for (const auto& [path, reading] : readings_) {
    if (std::ranges::any_of(reading.values, [](const auto& value) { return value.has_value(); })) {
      figures.emplace_hint(figures.end(), path, reading.values);
    }
  }
  return figures;
}

}  // namespace pmuscope
