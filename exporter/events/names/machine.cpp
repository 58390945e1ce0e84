#include "events/names/machine.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "events/names/perf_lists.h"

namespace pmuscope {
namespace {

std::string devices_directory(const std::string& sysfs) {
  return sysfs + "/bus/event_source/devices";
}

// Files such as "slots.scale" describe an event and are not one.
std::map<std::string, std::string> read_definitions(const std::string& directory) {
  std::map<std::string, std::string> files;
  for (const std::string& name : directory_names(directory)) {
    if (name.find('.') != std::string::npos) continue;
    const auto text = read_kernel_file(fmt::format("{}/{}", directory, name));
    if (text && !text->empty()) files[lower_case(name)] = lower_case(*text);
  }
  return files;
}

std::map<std::string, double> read_scales(const std::string& directory) {
  std::map<std::string, double> scales;
  for (const std::filesystem::path name : directory_names(directory)) {
    if (name.extension() != ".scale") continue;
    const std::string text = read_kernel_file(directory / name).value_or("");
    double scale = 0;
    std::from_chars(text.data(), text.data() + text.size(), scale);
    if (std::isfinite(scale) && scale > 0) scales[lower_case(name.stem().string())] = scale;
  }
  return scales;
}

std::optional<CpuList> read_pmu_cpus(const std::string& directory) {
  if (!read_kernel_file(directory + "/cpus")) return std::nullopt;
  return read_cpu_list(directory + "/cpus");
}

std::optional<Pmu> read_pmu(const std::string& devices, const std::string& name) {
  const std::string directory = devices + "/" + name;
  const auto type = parse_integer<uint32_t>(read_kernel_file(directory + "/type").value_or(""));
  if (!type) return std::nullopt;
  return Pmu{.name = name,
             .type = *type,
             .cpus = read_pmu_cpus(directory),
             .formats = read_definitions(directory + "/format"),
             .events = read_definitions(directory + "/events"),
             .scales = read_scales(directory + "/events")};
}

struct CpuIdentity {
  std::string id;
  std::optional<unsigned> stepping;  // as in Pmu
};

std::optional<CpuIdentity> arm_id(std::string_view midr) {
  if (!midr.starts_with("0x")) return std::nullopt;
  const auto value = parse_integer<uint32_t>(midr.substr(2), 16);
  if (!value) return std::nullopt;
  return CpuIdentity{fmt::format("0x{:08x}", *value & 0xff0ffff0),
                     (*value >> 16 & 0xf0) | (*value & 0xf)};
}

std::optional<CpuIdentity> read_arm_id(const HostPaths& paths, int cpu) {
  return arm_id(read_kernel_file(fmt::format("{}/devices/system/cpu/cpu{}/regs/identification/"
                                             "midr_el1",
                                             paths.sysfs, cpu))
                    .value_or(""));
}

CpuIdentity read_cpu_model(const HostPaths& paths) {
  const CpuList online = read_cpu_list(paths.sysfs + "/devices/system/cpu/online");
  if (const auto id = read_arm_id(paths, online.empty() ? 0 : online.front())) return *id;

  const std::string cpuinfo = read_kernel_file(paths.procfs + "/cpuinfo").value_or("");
  std::map<std::string_view, std::string_view> fields;  // of the first CPU
  for (const std::string_view line : split(cpuinfo, '\n')) {
    const size_t colon = line.find(": ");
    if (colon == std::string_view::npos || colon == 0) continue;
    fields.emplace(line.substr(0, line.find_last_not_of(" \t", colon - 1) + 1),
                   line.substr(colon + 2));
  }
  if (const auto model = parse_integer<unsigned>(fields["model"])) {
    return {printable(fmt::format("{}-{}-{:X}", fields["vendor_id"], fields["cpu family"], *model)),
            parse_integer<unsigned>(fields["stepping"])};
  }
  if (fields.contains("mvendorid")) {
    return {printable(
        fmt::format("{}-{}-{}", fields["mvendorid"], fields["marchid"], fields["mimpid"]))};
  }
  return {"unknown"};
}

// A hybrid CPU whose efficiency cores are off, or a guest on one, has the one PMU "cpu".
const CpuRow* row_for_pmu(const std::string& cpu_id, const std::string& pmu) {
  for (const CpuRow* row : rows_for_cpu(cpu_id)) {
    if (row->pmu.empty() || row->pmu == pmu || pmu == "cpu") return row;
  }
  return nullptr;
}

std::optional<CpuIdentity> x86_id(const std::string& lower_id) {
  const std::vector<std::string_view> parts = split(lower_id, '-');
  if (parts.size() != 3 && parts.size() != 4) return std::nullopt;  // the fourth is the stepping
  const auto family = parse_integer<uint16_t>(parts[1]);
  const auto model = parse_integer<uint8_t>(parts[2], 16);
  for (const std::string_view vendor : {"GenuineIntel", "AuthenticAMD", "HygonGenuine"}) {
    if (family && model && lower_case(vendor) == parts[0]) {
      return CpuIdentity{fmt::format("{}-{}-{:X}", vendor, *family, *model),
                         parse_integer<unsigned>(parts.size() == 4 ? parts[3] : "", 16)};
    }
  }
  return std::nullopt;
}

std::map<std::string, std::string> formats_for_cpu(const std::string& cpu_id) {
  if (cpu_id.starts_with("0x")) return {{"event", "config:0-15"}, {"long", "config1:0"}};
  std::map<std::string, std::string> formats = {{"event", "config:0-7,32-35"},
                                                {"umask", "config:8-15"},
                                                {"edge", "config:18"},
                                                {"inv", "config:23"},
                                                {"cmask", "config:24-31"}};
  if (cpu_id.starts_with("GenuineIntel")) {
    formats["event"] = "config:0-7";
    formats["umask"] = "config:8-15,40-47";
    formats.insert({{"pc", "config:19"},
                    {"any", "config:21"},
                    {"offcore_rsp", "config1:0-63"},
                    {"ldlat", "config1:0-15"},
                    {"frontend", "config1:0-23"}});
  }
  return formats;
}

}  // namespace

Machine read_machine(const HostPaths& paths) {
  const CpuIdentity first_cpu = read_cpu_model(paths);
  const std::string devices = devices_directory(paths.sysfs);
  Machine machine{
      .cpu_model = first_cpu.id,
      .sysfs = paths.sysfs,
      .has_smt = read_kernel_file(paths.sysfs + "/devices/system/cpu/smt/active") == "1"};
  for (const std::string& name : directory_names(devices)) {
    const std::string directory = fmt::format("{}/{}", devices, name);
    if (name != "cpu" && !read_pmu_cpus(directory)) continue;
    std::optional<Pmu> pmu = read_pmu(devices, name);
    if (!pmu) continue;
    const int cpu = pmu->cpus && !pmu->cpus->empty() ? pmu->cpus->front() : 0;
    const CpuIdentity core = read_arm_id(paths, cpu).value_or(first_cpu);
    pmu->cpu_id = core.id;
    pmu->stepping = core.stepping;
    pmu->row = row_for_pmu(core.id, name);
    pmu->rotation_ms = read_rotation_ms(paths, name);
    const std::string slots = read_kernel_file(directory + "/caps/slots").value_or("0x");
    pmu->slots = parse_integer<unsigned>(slots.substr(slots.find('x') + 1), 16).value_or(0);
    machine.cores.push_back(std::move(*pmu));
  }
  for (const char* module : {"kvm_intel", "kvm_amd"}) {
    machine.has_mediated_pmu |=
        read_kernel_file(
            fmt::format("{}/module/{}/parameters/enable_mediated_pmu", paths.sysfs, module)) == "Y";
  }
  return machine;
}

Machine machine_for_cpu(const std::string& cpu_id) {
  const std::string lower = lower_case(cpu_id);
  const bool arm = lower.starts_with("0x");
  const std::optional<CpuIdentity> id = arm ? arm_id(lower) : x86_id(lower);
  if (!id) {
    throw UsageError(fmt::format(
        "'{}' is not a CPU id; give VENDOR-FAMILY-MODEL as perf does (GenuineIntel-6-8F, "
        "AuthenticAMD-25-11) or an Arm MIDR (0x410fd0c0)",
        printable(cpu_id.substr(0, 60))));
  }
  Machine machine{.cpu_model = id->id};
  std::vector<std::string> pmus = hybrid_pmus(id->id);
  // Of Arrow Lake's two models, only one has the low-power core.
  if (const size_t rows = rows_for_cpu(id->id).size(); rows > 1) pmus.resize(rows);
  if (pmus.empty()) pmus = {arm ? "armv8_pmuv3_0" : "cpu"};
  for (const std::string& name : pmus) {
    // The kernel assigns the types of further PMUs at boot, so these numbers are placeholders.
    const auto later_type = static_cast<uint32_t>(PERF_TYPE_MAX + 1 + machine.cores.size());
    machine.cores.push_back({.name = name,
                             .type = machine.cores.empty() ? uint32_t{PERF_TYPE_RAW} : later_type,
                             .formats = formats_for_cpu(id->id),
                             .row = row_for_pmu(id->id, name),
                             .cpu_id = id->id,
                             .stepping = id->stepping});
  }
  return machine;
}

bool is_name_of_pmu(const std::string& name, const std::string& pmu) {
  return pmu == name ||
         (pmu.starts_with(name + '_') && parse_integer<unsigned>(pmu.substr(name.size() + 1)));
}

bool is_uncore_pmu(const Machine& machine, const std::string& name) {
  constexpr std::string_view kUsualNames =
      "power power_core cstate_core cstate_pkg amd_df amd_l3 amd_umc amd_iommu arm_cmn arm_dsu imc "
      "cha cbox upi iio irp m2m i915";
  const auto is_it = [&](std::string_view usual) {
    return is_name_of_pmu(std::string(usual), name);
  };
  if (name.starts_with("uncore") || std::ranges::any_of(split(kUsualNames, ' '), is_it))
    return true;
  const std::string devices = devices_directory(machine.sysfs);
  return !machine.sysfs.empty() &&
         std::ranges::any_of(directory_names(devices), [&](const std::string& pmu) {
           return (is_name_of_pmu(name, pmu) || is_name_of_pmu("uncore_" + name, pmu)) &&
                  read_kernel_file(fmt::format("{}/{}/cpumask", devices, pmu));
         });
}

std::optional<Pmu> read_other_pmu(const Machine& machine, const std::string& name) {
  if (machine.sysfs.empty()) return std::nullopt;
  const std::string devices = devices_directory(machine.sysfs);
  for (const std::string& pmu : directory_names(devices)) {
    if (is_name_of_pmu(name, pmu)) return read_pmu(devices, pmu);
  }
  return std::nullopt;
}

Pmu any_core_pmu() {
  Pmu pmu{.name = "cpu", .formats = formats_for_cpu("GenuineIntel")};
  for (const char* wide : {"event", "umask", "threshold"}) pmu.formats[wide] = "config:0-15";
  for (const char* flag : {"eq", "in_tx", "in_tx_cp", "long", "threshold_count"}) {
    pmu.formats[flag] = "config1:0";
  }
  pmu.formats["threshold_compare"] = "config1:0-1";
  return pmu;
}

uint32_t read_rotation_ms(const HostPaths& paths, const std::string& pmu) {
  const std::string file =
      devices_directory(paths.sysfs) + "/" + pmu + "/perf_event_mux_interval_ms";
  return parse_integer<uint32_t>(read_kernel_file(file).value_or("")).value_or(0);
}

bool pmu_serves(const HostPaths& paths, const std::string& pmu, int cpu) {
  const std::optional<CpuList> cpus = read_pmu_cpus(devices_directory(paths.sysfs) + "/" + pmu);
  return !cpus || std::ranges::binary_search(*cpus, cpu);
}

}  // namespace pmuscope
