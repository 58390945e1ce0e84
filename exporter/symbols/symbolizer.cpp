#include "symbols/symbolizer.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/error.h"
#include "base/file.h"
#include "symbols/address_names.h"
#include "symbols/demangle.h"
#include "symbols/elf_file.h"
#include "symbols/untrusted_file.h"

namespace pmuscope {
namespace {

constexpr uint64_t kMaxJitMapBytes = 128 << 20;
constexpr const char* kPtraceRemedy = "run as root, or add CAP_SYS_PTRACE and CAP_DAC_READ_SEARCH";

enum class CodeKind { kKernel, kJit, kFile, kVdso, kOutside, kDenied, kUnmapped };

// The sampled places in one source. A place is an offset in a file, or else an address.
struct SourcePlaces {
  CodeKind kind = CodeKind::kUnmapped;
  uint32_t pid = 0;
  const Mapping* mapping = nullptr;
  std::map<uint64_t, Frame> frames;  // by place

  std::set<uint64_t> addresses() const {
    std::set<uint64_t> all;
    for (const auto& [place, frame] : frames) all.insert(frame.address);
    return all;
  }
};

class Symbolizer {
 public:
  Symbolizer(ProcessFiles& files, std::string kallsyms_path)
      : files_(files),
        spaces_(files.take_address_spaces()),
        kallsyms_path_(std::move(kallsyms_path)) {}

  Profile run(std::vector<Sample> samples) {
    std::sort(samples.begin(), samples.end(),
              [](const Sample& a, const Sample& b) { return a.first_ns < b.first_ns; });
    std::vector<std::vector<const Frame*>> stacks;
    stacks.reserve(samples.size());
    for (const Sample& sample : samples) stacks.push_back(locate_stack(sample));
    for (auto& [key, places] : sources_) name_source(places);
    demangle_functions();

    for (size_t i = 0; i < samples.size(); ++i) {
      if (stacks[i].empty()) continue;
      NamedSample& named = profile_.samples.emplace_back(
          NamedSample{samples[i].pid, samples[i].comm, samples[i].count, samples[i].weight});
      for (const Frame* frame : stacks[i]) named.frames.push_back(*frame);
    }
    return std::move(profile_);
  }

 private:
  std::vector<const Frame*> locate_stack(const Sample& sample) {
    std::vector<const Frame*> stack;
    for (size_t i = 0; i < sample.frames.size(); ++i) {
      // A return address may lie just past its function. The first user frame is not one.
      const bool is_return = i != 0 && i != sample.kernel_frames;
      const uint64_t address = sample.frames[i] - (is_return ? 1 : 0);
      const bool in_kernel = i < sample.kernel_frames;
      const Mapping* mapping =
          in_kernel ? nullptr : spaces_.find(sample.pid, address, sample.first_ns);
      const CodeKind kind = in_kernel ? CodeKind::kKernel : classify(sample.pid, mapping);
      // Code without frame pointers ends the walk in whatever its register held.
      if (kind == CodeKind::kUnmapped && is_return) break;
      stack.push_back(&locate(kind, sample.pid, mapping, address));
    }
    return stack;
  }

  CodeKind classify(uint32_t pid, const Mapping* mapping) {
    if (pid == 0) return CodeKind::kOutside;
    if (!mapping) return files_.was_denied(pid) ? CodeKind::kDenied : CodeKind::kUnmapped;
    if (is_anonymous(*mapping)) return CodeKind::kJit;
    if (mapping->path.starts_with('[')) return CodeKind::kVdso;
    if (!mapping->path.starts_with("/memfd:")) return CodeKind::kFile;
    // Both whole programs and JIT compilers' output are run from these.
    const auto [known, is_new] = memfd_kinds_.try_emplace(mapping, CodeKind::kJit);
    if (is_new && ElfFile::has_magic(files_.mapped_file(pid, *mapping))) {
      known->second = CodeKind::kFile;
    }
    return known->second;
  }

  const Frame& locate(CodeKind kind, uint32_t pid, const Mapping* mapping, uint64_t address) {
    const bool in_file = kind == CodeKind::kFile || kind == CodeKind::kVdso;
    SourcePlaces& places =
        sources_[{kind, in_file ? mapping->device : 0,
                  in_file ? mapping->inode : (kind == CodeKind::kJit ? pid : 0)}];
    if (places.frames.empty()) places = {kind, pid, mapping};
    const uint64_t offset = kind == CodeKind::kFile ? mapping->file_offset : 0;
    const uint64_t place = in_file ? address - mapping->start + offset : address;
    return places.frames.try_emplace(place, Frame{.address = place}).first->second;
  }

  void name_source(SourcePlaces& places) {
    CodeSource source{.name = "[unknown]"};
    AddressNames names({});
    switch (places.kind) {
      case CodeKind::kKernel:
        source = name_kernel(places, names);
        break;
      case CodeKind::kJit:
        source = name_jit_code(places, names);
        break;
      case CodeKind::kFile:
        source = name_file(places, names);
        break;
      case CodeKind::kVdso:
        source = {.name = "[vdso]",
                  .problem = "they are in the kernel's clock functions, the vDSO"};
        break;
      case CodeKind::kOutside:
        source.problem =
            "their processes are outside this pid namespace, so their files cannot be seen; run "
            "on the host, or in a pod with hostPID";
        break;
      case CodeKind::kDenied:
        source.problem =
            fmt::format("their processes' mappings may not be read; {}", kPtraceRemedy);
        break;
      case CodeKind::kUnmapped:
        source.problem = "their processes ended before their mappings were read";
        break;
    }
    std::map<std::string_view, size_t> functions;
    for (auto& [place, frame] : places.frames) {
      const std::string_view name = names.name_of(frame.address);
      const auto [function, is_new] = functions.try_emplace(name, profile_.functions.size());
      if (is_new) profile_.functions.push_back({std::string(name), profile_.sources.size()});
      frame.function = function->second;
    }
    profile_.sources.push_back(std::move(source));
  }

  CodeSource name_kernel(const SourcePlaces& places, AddressNames& names) const {
    names = AddressNames(places.addresses());
    const bool listed = name_from_kallsyms(read_kernel_file(kallsyms_path_).value_or(""), names);
    return {.name = "kernel",
            .problem = listed ? "the kernel lists no function at their addresses"
                              : "the kernel hides its symbols; run as root or add CAP_SYSLOG, "
                                "with kernel.kptr_restrict below 2"};
  }

  CodeSource name_jit_code(const SourcePlaces& places, AddressNames& names) {
    CodeSource source{.name = "JIT code"};
    const Fd& file = files_.jit_map(places.pid);
    const std::string path = files_.jit_map_path(places.pid);
    if (!file && files_.was_denied(places.pid)) {
      source.problem = fmt::format("{} may not be read; {}", path, kPtraceRemedy);
    } else if (!file) {
      source.problem = fmt::format(
          "{} is missing, or not a regular file of the process's user; have the runtime write it "
          "(node --perf-basic-prof, jcmd PID Compiler.perfmap, DOTNET_PerfMapEnabled=1)",
          path);
    } else if (facts_of(file).size > kMaxJitMapBytes) {
      source.problem = fmt::format("{} is above the limit of {} MiB", path, kMaxJitMapBytes >> 20);
    } else {
      names = AddressNames(places.addresses());
      name_from_jit_map(read_start(file, kMaxJitMapBytes), names);
      source.problem = path + " does not list their addresses";
    }
    return source;
  }

  CodeSource name_file(SourcePlaces& places, AddressNames& names) {
    constexpr std::string_view kDeleted = " (deleted)";
    std::string path = places.mapping->path;
    if (path.ends_with(kDeleted)) path.resize(path.size() - kDeleted.size());
    CodeSource source{.name = path.substr(path.rfind('/') + 1), .path = path};
    const Fd& file = files_.mapped_file(places.pid, *places.mapping);
    if (!file) {
      source.problem = files_.was_denied(places.pid)
                           ? fmt::format("{} may not be read; {}", path, kPtraceRemedy)
                           : path + " is gone, replaced or unreadable";
      return source;
    }
    try {
      const ElfFile elf(file);
      source.build_id = elf.build_id();
      for (auto& [place, frame] : places.frames) frame.address = elf.address_at(place);
      names = AddressNames(places.addresses());
      bool has_all_symbols = elf.name_addresses(names);
      if (const Fd debug =
              has_all_symbols ? Fd() : files_.debug_file(places.pid, source.build_id)) {
        has_all_symbols = ElfFile(debug).name_addresses(names);
      }
      source.problem =
          path + (has_all_symbols ? " has no symbol at their addresses"
                                  : " is stripped; install its debug symbols in /usr/lib/debug");
    } catch (const Error& error) {
      source.problem = fmt::format("{} {}", path, error.what());
    }
    return source;
  }

  void demangle_functions() {
    std::vector<std::string> names;
    names.reserve(profile_.functions.size());
    for (Function& function : profile_.functions) names.push_back(std::move(function.name));
    demangle(names);
    for (size_t i = 0; i < names.size(); ++i) profile_.functions[i].name = std::move(names[i]);
  }

  ProcessFiles& files_;
  AddressSpaces spaces_;
  std::string kallsyms_path_;
  std::map<std::tuple<CodeKind, uint64_t, uint64_t>, SourcePlaces> sources_;
  std::map<const Mapping*, CodeKind> memfd_kinds_;
  Profile profile_;
};

}  // namespace

Profile symbolize(std::vector<Sample> samples, ProcessFiles& files,
                  const std::string& kallsyms_path) {
  return Symbolizer(files, kallsyms_path).run(std::move(samples));
}

}  // namespace pmuscope
