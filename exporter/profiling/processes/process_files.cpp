#include "profiling/processes/process_files.h"

#include <elf.h>
#include <sys/auxv.h>

#include "profiling/runtimes/registry.h"
#include "profiling/stack/library_names.h"
#include "profiling/stack/mappings.h"

namespace pmuscope {
namespace {

constexpr size_t kMaxMissingFiles = 4096;  // tenants decide how many there are
// An attempt keeps all that it has read until it ends.
constexpr uint64_t kMostChecksummedBytesInAttempt = 16 << 20;

// Every 64-bit process has the same vDSO as this one.
std::shared_ptr<CodeFile> own_vdso() {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(::getauxval(AT_SYSINFO_EHDR));
  const size_t size = header ? header->e_shoff + size_t{header->e_shnum} * header->e_shentsize : 0;
  return std::make_shared<CodeFile>(
      CodeFile{.path = "[vdso]",
               .file = file_holding(std::string(reinterpret_cast<const char*>(header), size)),
               .is_elf = true,
               .is_vdso = true});
}

std::string path_of(const Mapping& mapping) {
  const std::string& path = mapping.path;
  return path.substr(0, path.size() - (path.ends_with(kDeletedMark) ? kDeletedMark.size() : 0));
}

// Empty if the file is simply not there.
std::string why_not_opened(const Process& process, BrokerStatus status) {
  if (status == BrokerStatus::kStalled) return kIsStalled;
  if (status == BrokerStatus::kTooManyFiles) return kPastFileLimit;
  if (process.was_denied) return std::string("may not be read; ") + kPtraceRemedy;
  if (status != BrokerStatus::kDeleted) return {};
  return "was deleted or replaced; to read the mapped one, run as root or add "
         "CAP_CHECKPOINT_RESTORE";
}

// What may stall when a path is resolved. A tenant can mount anything over a directory, so that is
// not the file's device, which its neighbours use too.
uint64_t place_of_path(const RootIdentity& root, std::string_view path) {
  return std::hash<std::string_view>()(path.substr(0, path.rfind('/'))) + root.mount;
}

uint64_t id_of(const Handle& handle) { return handle ? handle->id() : 0; }

}  // namespace

ProcessFiles::ProcessFiles(BrokerClient& broker, bool closes_early)
    : broker_(broker), closes_early_(closes_early), vdso_(own_vdso()) {}

std::shared_ptr<BrokerExchange> ProcessFiles::open(const Process& process, BrokerRequest request,
                                                   uint64_t place, const std::string& path) {
  request.handle = id_of(process.handle);
  request.root = id_of(process.root.handle);
  auto opened = broker_.call(place, request, path);
  if (closes_early_ && opened->handle) process.handle->adopt(opened->handle);
  return opened;
}

FileFinder ProcessFiles::finder(const ProcessRoot& root, const BrokeredFile& code) {
  // `hot` needs the root after its process has gone, and `serve` must let it go.
  return [this, &code, identity = root.identity, weak = std::weak_ptr(root.handle),
          kept = closes_early_ ? nullptr : root.handle](const std::string& path,
                                                        const FileTest& test) {
    const Handle tenants = kept ? kept : weak.lock();
    for (const bool is_ours : {false, true}) {
      if (!is_ours && !tenants) continue;
      const auto opened = broker_.call(place_of_path(is_ours ? RootIdentity() : identity, path),
                                       {.call = BrokerCall::kOpenDebugFile,
                                        .handle = code.handle_id(),
                                        .root = is_ours ? 0 : tenants->id()},
                                       path);
      if (closes_early_ && opened->handle && !is_ours) tenants->adopt(opened->handle);
      // Any user can mount a file of their own over /usr/lib/debug, in a namespace of their own.
      const uint64_t owner = opened->reply.facts.owner;
      if (closes_early_ && owner != 0 && owner != code.facts().owner) continue;
      if (File file = opened_file(broker_, *opened); file && test(file)) return file;
    }
    return File();
  };
}

const std::shared_ptr<CodeFile>& ProcessFiles::missing_file(const std::string& path,
                                                            const std::string& cause) {
  const std::string shown = missing_files_.size() < kMaxMissingFiles ? path : "a file";
  std::shared_ptr<CodeFile>& file = missing_files_[{shown, cause}];
  if (!file) file = std::make_shared<CodeFile>(CodeFile{.path = shown, .cause = cause});
  return file;
}

std::shared_ptr<CodeFile> ProcessFiles::open_mapped(const Process& process, const Region& region,
                                                    bool is_optional) {
  // While a file is open, no other file can get its inode. After that, its facts must tell.
  const Mapping& mapping = region.mapping;
  const RootIdentity& root = process.root.identity;
  const FileKey key{root.device, root.inode, mapping.device, mapping.inode, path_of(mapping)};
  std::shared_ptr<CodeFile> file = files_[key].lock();
  if (!file || !file->file->is_open() || file->was_overwritten()) {
    const auto opened = open(process,
                             {.call = BrokerCall::kOpenMapped,
                              .offset = mapping.start,
                              .size = mapping.end - mapping.start,
                              .device = mapping.device,
                              .inode = mapping.inode,
                              .is_optional = is_optional},
                             place_of_path(root, mapping.path), mapping.path);
    if (!opened->handle || !opened->handle->is_open()) {
      const std::string cause = why_not_opened(process, opened->reply.status);
      return missing_file(path_of(mapping),
                          cause.empty() ? "is gone, replaced or unreadable" : cause);
    }
    if (!file || !static_cast<BrokeredFile&>(*file->file).reopen(*opened)) {
      files_[key] = file = std::make_shared<CodeFile>(
          CodeFile{.path = path_of(mapping),
                   .file = std::make_shared<BrokeredFile>(broker_, *opened, mapping.device),
                   .is_elf = opened->reply.is_elf != 0,
                   .is_runtime = kind_of_runtime_in(mapping.path) != nullptr});
      file->is_system = is_system_library({.name = file->name(), .path = file->path});
    }
    if (closes_early_) file->most_checksummed_bytes = kMostChecksummedBytesInAttempt;
    file->find = finder(process.root, static_cast<BrokeredFile&>(*file->file));
  }
  // A file that was written after it was mapped no longer has the code that ran. A timestamp in
  // the future comes from another machine's clock, and says nothing.
  const int64_t written = file->file->facts().written_unix_ns;
  const bool is_newer = region.since_ns != 0 && written > unix_ns_at(region.since_ns) &&
                        written <= unix_ns_at(monotonic_ns());
  return file->is_elf && is_newer ? missing_file(file->path, kOverwritten) : file;
}

const std::shared_ptr<CodeFile>& ProcessFiles::file_of(const Process& process, Region& region) {
  const Mapping& mapping = region.mapping;
  if (!region.file && mapping.path.starts_with('[')) {
    const bool is_ours = mapping.path == vdso_->path && mapping.start > UINT32_MAX;
    region.file =
        is_ours ? vdso_ : missing_file(mapping.path, "is the kernel's, and has no symbols");
  }
  if (!region.file) {
    region.file = open_mapped(process, region, false);
  } else if (region.file->file && !region.file->file->is_open()) {
    // The region has pinned the inode, so other facts mean that the file was written meanwhile.
    const std::shared_ptr<CodeFile> again = open_mapped(process, region, false);
    const bool differs = again->file && again != region.file && again->is_elf;
    region.file = differs ? missing_file(again->path, kOverwritten) : again;
  }
  return region.file;
}

void ProcessFiles::open_ahead(Process& process, Region& region) {
  if (region.mapping.inode == 0 || is_anonymous(region.mapping)) return;
  if (!region.file || (region.file->file && !region.file->file->is_open())) {
    std::shared_ptr<CodeFile> file = open_mapped(process, region, true);
    if (!file->file) return;
    region.file = std::move(file);
  }
  process.listings.find_in(region.file);
}

void ProcessFiles::refresh_listings(Process& process) {
  const auto open_perf_map = [&]() -> OpenedFile {
    // The broker's own root can stand in only within its pid namespace. The map is named by a pid,
    // and the pid of a process in a container may be another process's there.
    if (!process.root.handle && process.identity.own_pid != process.identity.pid)
      return {nullptr, why_not_opened(process, BrokerStatus::kMissing)};
    const auto opened =
        open(process, {.call = BrokerCall::kOpenPerfMap}, place_of_process(process.identity.pid));
    return {opened_file(broker_, *opened), why_not_opened(process, opened->reply.status)};
  };
  process.listings.refresh({process.identity, process.uid, open_perf_map});
}

void ProcessFiles::hold_memory(Process& process) {
  if (process.has_asked_for_memory) return;
  const auto opened =
      open(process, {.call = BrokerCall::kOpenMemory, .is_optional = !process.runtime},
           place_of_process(process.identity.pid));
  process.memory = opened->handle;
  process.is_memory_denied = opened->reply.status == BrokerStatus::kDenied;
  process.has_asked_for_memory = opened->reply.status != BrokerStatus::kStalled;
}

MemoryContent ProcessFiles::read_memory(const Process& process, std::span<const MemoryRange> ranges,
                                        bool once) {
  if (!process.memory) return {};
  const auto exchange =
      broker_.call(place_of_process(process.identity.pid),
                   {.call = BrokerCall::kReadMemory, .handle = process.memory->id()},
                   {reinterpret_cast<const char*>(ranges.data()), ranges.size_bytes()}, once);
  MemoryContent content{.time_ns = exchange->reply.time_ns};
  ByteReader reader(exchange->bytes);
  for (const MemoryRange& range : ranges) {
    const bool was_read = reader.read<uint8_t>() != 0;
    const std::string_view part = reader.take(range.size);
    content.parts.push_back(was_read && reader.ok() ? std::optional<std::string>(part)
                                                    : std::nullopt);
  }
  return content;
}

std::string ProcessFiles::read_source(const Process& process, const std::string& path,
                                      uint64_t most_bytes) {
  const auto opened = open(process, {.call = BrokerCall::kOpenSource},
                           place_of_process(process.identity.pid), path);
  return read_at(opened_file(broker_, *opened), 0, most_bytes);
}

void ProcessFiles::forget_unused() {
  std::erase_if(files_, [](const auto& entry) { return entry.second.expired(); });
  std::erase_if(missing_files_, [](const auto& entry) { return entry.second.use_count() == 1; });
}

}  // namespace pmuscope
