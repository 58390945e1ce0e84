#include "profiling/processes/process_files.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include "base/capabilities.h"
#include "base/duration.h"
#include "base/file.h"
#include "base/text.h"
#include "profiling/processes/mappings.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxHeldFiles = 8192;
constexpr size_t kMaxMissingFiles = 4096;
constexpr size_t kMaxMapGrowths = 1 << 16;
constexpr uint64_t kSweepIntervalNs = 1'000'000'000;
constexpr int64_t kFileClockTickNs = 10'000'000;  // by which a file's time may be early
constexpr std::string_view kDeletedMark = " (deleted)";
constexpr const char* kTooManyFiles =
    "could not be held open, past the limit of 8,192 files or `ulimit -n`; sample fewer processes";

int64_t unix_ns_at(uint64_t time_ns) {
  const Duration now = std::chrono::system_clock::now().time_since_epoch();
  return now.count() + static_cast<int64_t>(time_ns - monotonic_ns());
}

int descriptor_limit(size_t other_descriptors) {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  constexpr rlim_t kForNaming = 16;
  return static_cast<int>(std::min(limit.rlim_cur - kForNaming, kMaxHeldFiles + other_descriptors));
}

// Once the main thread has ended, only the others' directories show the process.
std::string proc_directory_of(uint32_t pid) {
  std::string directory = fmt::format("/proc/{}", pid);
  struct stat status {};
  if (::stat((directory + "/root").c_str(), &status) == 0 || errno != ENOENT) return directory;
  std::error_code error;
  std::filesystem::directory_iterator thread(directory + "/task", error);
  for (; thread != std::filesystem::directory_iterator(); thread.increment(error)) {
    std::string other = "/proc/" + thread->path().filename().string();
    if (other != directory) return other;
  }
  return directory;
}

uint64_t stack_start_in(const std::string& proc_directory) {
  constexpr size_t kFieldAfterName = 25;
  const std::string stat = read_kernel_file(proc_directory + "/stat").value_or("");
  const auto fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
  return fields.size() > kFieldAfterName
             ? parse_integer<uint64_t>(fields[kFieldAfterName]).value_or(0)
             : 0;
}

std::shared_ptr<const FileAccess> access_of(const SampledProcess& process,
                                            const std::shared_ptr<const Root>& root) {
  const auto user = user_in_status(
      read_kernel_file(proc_directory_of(process.self.pid) + "/status").value_or(""));
  // Since its sample it may have given up root, but it must not gain by having run su.
  if (!root || !user || (process.uid != 0 && process.uid != user->uid)) return nullptr;
  return std::make_shared<FileAccess>(FileAccess{root, *user});
}

// Every 64-bit process has the same one as we have.
std::shared_ptr<CodeFile> own_vdso() {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(::getauxval(AT_SYSINFO_EHDR));
  const size_t size = header ? header->e_shoff + size_t{header->e_shnum} * header->e_shentsize : 0;
  Fd file = file_holding({reinterpret_cast<const char*>(header), size});
  const FileFacts facts = facts_of(file);
  return std::make_shared<CodeFile>(CodeFile{"[vdso]", std::move(file), "", facts, true, true});
}

bool is_jit_dump(std::string_view path) {
  return path.ends_with(".dump") && path.substr(path.rfind('/') + 1).starts_with("jit-");
}

std::string path_of(const Mapping& mapping) {
  const std::string& path = mapping.path;
  return path.substr(0, path.size() - (path.ends_with(kDeletedMark) ? kDeletedMark.size() : 0));
}

std::string why_not_opened(const Process& process, const Mapping& mapping) {
  if (process.was_denied) return std::string("may not be read; ") + kPtraceRemedy;
  if (mapping.path.ends_with(kDeletedMark) && !has_capability(CAP_CHECKPOINT_RESTORE) &&
      !has_capability(CAP_SYS_ADMIN)) {
    return "was deleted or replaced; to read the mapped one, run as root or add "
           "CAP_CHECKPOINT_RESTORE";
  }
  return "is gone, replaced or unreadable";
}

}  // namespace

ProcessFiles::ProcessFiles(size_t other_descriptors, bool holds_mounts)
    : most_descriptors_(descriptor_limit(other_descriptors)),
      holds_mounts_(holds_mounts),
      vdso_(own_vdso()) {
  own_root_ = open_root("/proc/self");
  if (!own_root_) own_root_ = std::make_shared<Root>();
}

std::shared_ptr<const Root> ProcessFiles::open_root(const std::string& proc_directory) {
  Root root{Fd(::open((proc_directory + "/root").c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC))};
  struct stat status {};
  if (!root.directory || ::fstat(root.directory.get(), &status) != 0) return nullptr;
  root.mount_namespace = Fd(::open((proc_directory + "/ns/mnt").c_str(), O_RDONLY | O_CLOEXEC));
  auto& known = roots_[{facts_of(root.mount_namespace).inode, status.st_dev, status.st_ino}];
  if (!holds_mounts_) root.mount_namespace = {};
  std::shared_ptr<const Root> held = known.lock();
  if (!held && root.directory.get() < most_descriptors_)
    known = held = std::make_shared<Root>(std::move(root));
  return held;
}

ProcessFiles::Look ProcessFiles::look_at(const ProcessIdentity& identity, uint64_t stack_start) {
  Look look{identity};
  const std::string directory = proc_directory_of(identity.pid);
  errno = 0;
  look.root = open_root(directory);
  look.was_denied = !look.root && (errno == EACCES || errno == EPERM);
  look.mappings = parse_maps(read_kernel_file(directory + "/maps").value_or(""));
  if (stack_start != 0 && stack_start != stack_start_in(directory)) look.mappings.clear();
  look.time_ns = monotonic_ns();
  return look;
}

void ProcessFiles::add_process(const SampledProcess& process, bool wants_access) {
  Arrival arrival{process, look_at(process.self, process.stack_start), {process.parent}};
  if (wants_access) arrival.access = access_of(process, arrival.own.root);
  // A child that is gone already had its parent's root, and until exec its parent's mappings.
  const AddressSpace* parent = spaces_.find(process.parent.pid, process.time_ns);
  const bool knows_parent = parent && parent->process && parent->process->has_maps;
  const bool follows_sibling =
      !arrivals_.empty() && arrivals_.back().process.parent.pid == process.parent.pid;
  if (process.parent.pid != 0 && !knows_parent && !follows_sibling)
    arrival.parent = look_at(process.parent);
  arrivals_.push_back(std::move(arrival));
}

const std::shared_ptr<Process>& ProcessFiles::settle(Look look, uint64_t time_ns, uint32_t uid) {
  std::shared_ptr<Process>& process = spaces_.find_or_add(look.identity.pid, time_ns).process;
  if (!process) process = std::make_shared<Process>(Process{.identity = look.identity, .uid = uid});
  if (look.time_ns == 0) return process;
  process->was_denied = look.was_denied;
  process->has_maps = true;
  if (look.root) process->root = std::move(look.root);
  const std::shared_ptr<Process>& kept = process;
  spaces_.add_found(look.identity.pid, look.time_ns, std::move(look.mappings));
  return kept;
}

void ProcessFiles::settle(Arrival arrival) {
  const SampledProcess& sampled = arrival.process;
  Process& process = *settle(std::move(arrival.own), sampled.time_ns, sampled.uid);
  process.uid = sampled.uid;
  process.access = std::move(arrival.access);
  if (sampled.parent.pid != 0) {
    const auto& parent = settle(std::move(arrival.parent), sampled.time_ns, sampled.uid);
    if (!process.root) process.root = parent->root;
    if (sampled.runs_parents_code && parent->identity.start_ns < process.identity.start_ns)
      process.forked_from = parent;
  }
  const AddressSpace& space = spaces_.find_or_add(sampled.self.pid, sampled.time_ns);
  if (space.parent() && space.parent()->process) process.forked_from = space.parent()->process;
  space.each_region([&](Region& region) { hold(process, region); });
}

void ProcessFiles::add_changes(std::vector<MemoryChange> changes) {
  for (MemoryChange& change : changes) {
    const uint32_t pid = change.pid;
    Region* region = spaces_.apply(std::move(change));
    const AddressSpace* space = region ? spaces_.find(pid, region->since_ns) : nullptr;
    if (space && space->process) hold(*space->process, *region);
  }
  for (Arrival& arrival : std::exchange(arrivals_, {})) settle(std::move(arrival));
}

void ProcessFiles::forget_before(uint64_t time_ns) {
  const uint64_t now_ns = monotonic_ns();
  if (now_ns < swept_at_ns_ + kSweepIntervalNs) return;
  swept_at_ns_ = now_ns;
  spaces_.forget_before(time_ns, now_ns, [](uint32_t pid) {
    return ::kill(static_cast<pid_t>(pid), 0) == 0 || errno != ESRCH;
  });
  const auto is_unused = [](const auto& entry) { return entry.second.expired(); };
  std::erase_if(roots_, is_unused);
  std::erase_if(files_, is_unused);
}

// A file that may never be sampled gets only the first half of the descriptors.
void ProcessFiles::hold(Process& process, Region& region) {
  if (region.file || region.mapping.inode == 0 || is_anonymous(region.mapping)) return;
  std::shared_ptr<CodeFile> file = open_file(process, region, most_descriptors_ / 2);
  if (!file || !file->file) return;
  if (!file->is_elf && is_jit_dump(file->path)) process.jit_dump = file;
  region.file = std::move(file);
}

const std::shared_ptr<CodeFile>& ProcessFiles::file_of(const Process& process, Region& region) {
  const Mapping& mapping = region.mapping;
  if (!region.file && mapping.path.starts_with('[')) {
    const bool is_ours = mapping.path == vdso_->path && mapping.start > UINT32_MAX;
    region.file =
        is_ours ? vdso_ : missing_file(mapping.path, "is the kernel's, and has no symbols");
  }
  if (!region.file) region.file = open_file(process, region, most_descriptors_);
  if (!region.file) region.file = missing_file(path_of(mapping), why_not_opened(process, mapping));
  return region.file;
}

std::shared_ptr<CodeFile> ProcessFiles::missing_file(const std::string& path,
                                                     const std::string& cause) {
  const std::string shown = missing_files_.size() < kMaxMissingFiles ? path : "a file";
  std::shared_ptr<CodeFile>& file = missing_files_[{shown, cause}];
  if (!file) file = std::make_shared<CodeFile>(CodeFile{.path = shown, .cause = cause});
  return file;
}

// Null if it cannot be found.
std::shared_ptr<CodeFile> ProcessFiles::open_file(const Process& process, const Region& region,
                                                  int descriptors) {
  const Mapping& mapping = region.mapping;
  std::weak_ptr<CodeFile>& known = files_[{mapping.device, mapping.inode}];
  std::shared_ptr<CodeFile> file = known.lock();
  if (!file || file->was_overwritten()) {
    Fd opened = open_mapped(process, mapping);
    if (!opened) return nullptr;
    if (opened.get() >= descriptors) {
      return descriptors == most_descriptors_ ? missing_file(path_of(mapping), kTooManyFiles)
                                              : nullptr;
    }
    known = file = std::make_shared<CodeFile>(CodeFile{.path = path_of(mapping),
                                                       .facts = facts_of(opened),
                                                       .is_elf = ElfFile::has_magic(opened),
                                                       .root = process.root});
    file->file = std::move(opened);
  }
  // A time in the future is another machine's.
  const int64_t written = file->facts.written_unix_ns;
  const bool is_newer = region.since_ns != 0 && written > unix_ns_at(region.since_ns) &&
                        written <= unix_ns_at(monotonic_ns());
  return file->is_elf && is_newer ? missing_file(file->path, kOverwritten) : file;
}

Fd ProcessFiles::open_mapped(const Process& process, const Mapping& mapping) const {
  Fd found;
  // Overlayfs reports another device than the mapping has, and may use the inode's upper bits.
  const auto keep = [&](Fd file) {
    const auto inode = static_cast<uint32_t>(facts_of(file).inode);
    if (file && inode == static_cast<uint32_t>(mapping.inode)) found = std::move(file);
    return static_cast<bool>(found);
  };
  // A path from /proc/PID/maps of a chrooted process starts at our own root.
  if ((process.root && keep(open_in_root(process.root->directory, mapping.path))) ||
      keep(open_in_root(own_root_->directory, mapping.path))) {
    return found;
  }
  // The links reach deleted files too, but only while the process lives.
  const std::string directory = proc_directory_of(process.identity.pid);
  if (!keep(open_proc_link(
          fmt::format("{}/map_files/{:x}-{:x}", directory, mapping.start, mapping.end)))) {
    keep(open_proc_link(directory + "/exe"));
  }
  return found;
}

void ProcessFiles::look_at_jit_map(Process& process) {
  process.looked_at_ns = monotonic_ns();
  // In our own /tmp, the number of a process in another container may be anyone's.
  const bool is_ours = process.identity.own_pid == process.identity.pid;
  const Root* root = process.root ? process.root.get() : (is_ours ? own_root_.get() : nullptr);
  Fd file = root ? open_in_root(root->directory, process.jit_map_path()) : Fd();
  const FileFacts facts = facts_of(file);
  if (!file && process.was_denied) {
    process.jit_map_cause = std::string("may not be read; ") + kPtraceRemedy;
  } else if (!file ||
             (facts.owner != 0 && facts.owner != process.uid)) {  // anyone can write to /tmp
    process.jit_map_cause =
        "is missing, or not a regular file of the process's user; have the runtime write it "
        "(node --perf-basic-prof, jcmd PID Compiler.perfmap, DOTNET_PerfMapEnabled=1)";
  } else if (facts.written_unix_ns + kFileClockTickNs < unix_ns_at(process.identity.start_ns)) {
    process.jit_map_cause =
        "is older than the process, and so was left by another; have the runtime write it anew";
  } else if (facts.inode == facts_of(process.jit_map).inode) {
    if (facts.size < process.jit_map_growth.back().size) process.jit_map_growth.clear();
  } else if (file.get() >= most_descriptors_) {
    process.jit_map_cause = kTooManyFiles;
  } else {
    process.jit_map = std::move(file);
    process.jit_map_growth.clear();
  }
  if (!process.jit_map) return;
  std::vector<MapGrowth>& growth = process.jit_map_growth;
  const uint64_t size = facts_of(process.jit_map).size;
  if (growth.empty() || (size > growth.back().size && growth.size() < kMaxMapGrowths)) {
    growth.push_back({monotonic_ns(), size});
  }
}

void ProcessFiles::hold_memory(Process& process) const {
  const std::string path = proc_directory_of(process.identity.pid) + "/mem";
  Fd memory(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (memory.get() < most_descriptors_ / 2) process.memory = std::move(memory);
}

FileFinder ProcessFiles::finder(std::shared_ptr<const Root> root) const {
  return [root = std::move(root), own = own_root_](const std::string& path, const FileTest& test) {
    for (const Root* each : {root.get(), own == root ? nullptr : own.get()}) {
      Fd file = each ? open_in_root(each->directory, path, LastLink::kFollow) : Fd();
      if (file && test(file)) return file;
    }
    return Fd();
  };
}

}  // namespace pmuscope
