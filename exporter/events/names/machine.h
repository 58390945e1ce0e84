#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/cpu_list.h"
#include "base/file.h"
#include "events/names/cpu_table.h"

namespace pmuscope {

struct Pmu {
  std::string name;
  uint32_t type = 0;
  std::optional<CpuList> cpus;                 // nothing if it serves every CPU
  std::map<std::string, std::string> formats;  // "umask" to "config:8-15"
  std::map<std::string, std::string> events;   // "inst_retired" to "event=0x0008"
  std::map<std::string, double> scales;        // of the events that have one
  const CpuRow* row = nullptr;                 // if the core is in the table
  uint32_t rotation_ms = 0;                    // the multiplexing interval
  std::string cpu_id;                          // of a core, as Machine::cpu_model
  std::optional<unsigned> stepping;            // on Arm, 16 times the variant plus the revision
  unsigned slots = 0;                          // issue slots per cycle, or 0 if sysfs does not say
};

// What event names are resolved against: this host, or a CPU known only by its id.
struct Machine {
  std::string cpu_model;
  std::vector<Pmu> cores;         // one for each core type; none in most virtual machines
  std::string sysfs;              // empty for a CPU known by its id
  bool has_smt = false;           // each core runs several threads
  bool has_mediated_pmu = false;  // KVM hands the whole PMU to a guest while it runs
};

Machine read_machine(const HostPaths& paths);

// Takes perf's CPU id or an Arm MIDR. Throws UsageError if it is neither.
Machine machine_for_cpu(const std::string& cpu_id);

// Whether a PMU has this name, or this name and a number: "uncore_imc" fits uncore_imc_0.
bool is_name_of_pmu(const std::string& name, const std::string& pmu);

// Whether a PMU of that name, here or on another machine, counts for a whole socket or device.
bool is_uncore_pmu(const Machine& machine, const std::string& name);

// A PMU that is not a core's and counts for each CPU, such as msr.
std::optional<Pmu> read_other_pmu(const Machine& machine, const std::string& name);

// A stand-in PMU with the terms of every core's PMU, to check a list's syntax on a host with no
// PMU.
Pmu any_core_pmu();

// The named PMU's perf_event_mux_interval_ms; 0 if it has none.
uint32_t read_rotation_ms(const HostPaths& paths, const std::string& pmu);

// Whether the named PMU counts on that CPU.
bool pmu_serves(const HostPaths& paths, const std::string& pmu, int cpu);

}  // namespace pmuscope
