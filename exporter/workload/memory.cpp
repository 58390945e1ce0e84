#include "workload/memory.h"

#include <algorithm>

#include "base/file.h"
#include "base/text.h"

namespace pmuscope {

std::optional<CgroupMemory> MemoryReader::read_one(const std::string& path) const {
  const bool v1 = hierarchy_.memory_is_v1;
  // On v2 a cgroup's figures include its children's, so the root's would count everything twice.
  if (!path.starts_with('/') || (path == "/" && !v1)) return std::nullopt;
  const std::string stat =
      "\n" + read_kernel_file(hierarchy_.memory_mount + path + "/memory.stat").value_or("") + "\n";
  const auto field = [&stat](const std::string& name) -> std::optional<double> {
    const size_t line = stat.find("\n" + name + " ");
    if (line == std::string::npos) return std::nullopt;
    const size_t start = line + name.size() + 2;
    return parse_integer<uint64_t>(stat.substr(start, stat.find('\n', start) - start));
  };
  const std::optional<double> anon = field(v1 ? "rss" : "anon");
  if (!anon) return std::nullopt;
  return CgroupMemory{*anon, field(v1 ? "rss_huge" : "anon_thp")};
}

std::map<std::string, CgroupMemory> MemoryReader::read(const std::vector<std::string>& paths,
                                                       Time now) {
  if (hierarchy_.memory_mount.empty()) return {};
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

  std::map<std::string, CgroupMemory> figures;
  for (const auto& [path, reading] : readings_) {
    if (reading.memory) figures.emplace_hint(figures.end(), path, *reading.memory);
  }
  return figures;
}

}  // namespace pmuscope
