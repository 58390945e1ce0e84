#include "profiling/symbolizer/annotate.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "profiling/symbols/disassembly.h"
#include "profiling/symbols/file_symbols.h"

namespace pmuscope {
namespace {

constexpr uint64_t kMaxListedBytes = 16 << 10;  // a longer region is cut
constexpr uint64_t kMaxLeadInBytes = 16 << 10;  // how far before a region decoding may begin
constexpr uint64_t kLeadOutBytes = 64;          // holds the instructions that follow a region
constexpr ptrdiff_t kInstructionsAround = 3;    // the context on each side of a region
// Source files are untrusted, and are read into memory whole.
constexpr uint64_t kMaxSourceFileBytes = 16 << 20;
constexpr size_t kMaxSourceLineBytes = 200;

// The process with the most samples in the function, among those whose rights are known, if any.
const Process* reader_for(uint32_t function, const Recording& recording) {
  const Profile& profile = recording.profile;
  std::map<uint32_t, uint64_t> counts;  // by pid
  for (const StackSample& sample : profile.samples) {
    if (profile.locations[sample.frames[0]].function == function)
      counts[sample.pid] += sample.count;
  }
  const Process* reader = nullptr;
  uint64_t most = 0;
  for (const auto& [pid, count] : counts) {
    const auto found = recording.readers.find({profile.functions[function].source, pid});
    if (found == recording.readers.end() || count <= most) continue;
    reader = found->second.get();
    most = count;
  }
  return reader;
}

std::string line_of(std::string_view text, uint32_t number) {
  for (uint32_t line = 1; line < number && !text.empty(); ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  text = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, kMaxSourceLineBytes));
}

void add_source_lines(Listing& listing, FileSymbols& symbols, ProcessFiles& files,
                      const Process* reader) {
  std::set<uint64_t> addresses;
  for (const Listing::Instruction& each : listing.instructions) addresses.insert(each.address);
  const auto lines = symbols.lines_at(addresses).by_address;
  std::map<std::string, std::vector<Listing::Instruction*>> by_file;
  for (Listing::Instruction& each : listing.instructions) {
    const auto found = lines.find(each.address);
    if (found == lines.end() || found->second[0].number == 0) continue;
    each.file = found->second[0].file;
    each.line = found->second[0].number;
    by_file[each.file].push_back(&each);
  }
  for (const auto& [path, instructions] : by_file) {
    // Debug information can name any file, so take only one that the process could read.
    const std::string text = reader ? files.read_source(*reader, path, kMaxSourceFileBytes) : "";
    for (Listing::Instruction* each : instructions) each->source_text = line_of(text, each->line);
  }
}

std::string read_jit_code(const Recording& recording, ProcessFiles& files, uint32_t function,
                          uint64_t function_start, uint64_t address, uint64_t size) {
  if (const auto dumped = recording.dumped.find({function, function_start});
      dumped != recording.dumped.end()) {
    const JitSymbol& symbol = dumped->second;
    const uint64_t into = address - function_start;
    return read_at(symbol.code_file->file, symbol.code_offset + into,
                   std::min(size, symbol.size - into));
  }
  const Process* process =
      recording.origins[recording.profile.functions[function].source].process.get();
  if (!process) process = reader_for(function, recording);
  const MemoryRange range{address, size};
  const MemoryContent content =
      process ? files.read_memory(*process, {&range, 1}, true) : MemoryContent();
  std::string code = content.parts.empty() ? "" : content.parts[0].value_or("");
  if (code.empty()) {
    throw Error(
        "its process has ended; use --duration or --pid, or have the runtime write a jitdump file");
  }
  return code;
}

// Keeps the instructions of the region, and a few on each side.
void keep_region(Listing& listing) {
  auto& all = listing.instructions;
  const auto last =
      std::ranges::upper_bound(all, listing.last_address, {}, &Listing::Instruction::address);
  all.erase(last + std::min(kInstructionsAround, all.end() - last), all.end());
  const auto first =
      std::ranges::lower_bound(all, listing.first_address, {}, &Listing::Instruction::address);
  all.erase(all.begin(), first - std::min(kInstructionsAround, first - all.begin()));
}

void decode(Listing& listing, const Recording& recording, ProcessFiles& files) {
  const Profile& profile = recording.profile;
  std::set<uint64_t> sampled;
  uint64_t function_start = 0;
  for (const StackSample& sample : profile.samples) {
    const Location& location = profile.locations[sample.frames[0]];
    if (location.function != listing.function) continue;
    sampled.insert(location.address);
    if (location.address == listing.first_address) function_start = location.function_start;
  }
  // Instructions differ in length, so decoding must begin at the known start of one.
  const bool starts_near =
      function_start != 0 && listing.first_address - function_start <= kMaxLeadInBytes;
  const uint64_t start = starts_near ? function_start : listing.first_address;
  const uint64_t size = std::min(listing.last_address, listing.first_address + kMaxListedBytes) -
                        start + kLeadOutBytes;

  const CodeOrigin& origin = recording.origins[profile.functions[listing.function].source];
  if (origin.process || origin.kind == FrameKind::kScript) {
    listing.instructions =
        disassemble(read_jit_code(recording, files, listing.function, function_start, start, size),
                    start, sampled);
    keep_region(listing);
    return;
  }
  if (origin.kind == FrameKind::kKernel) throw Error("the kernel's code is not read");
  if (!origin.file || !origin.file->file || origin.file->was_overwritten())
    throw Error("its file could not be read");
  FileSymbols symbols(*origin.file);
  const ElfFile& elf = symbols.elf();
  if (!elf.is_native()) throw Error("its file is for another architecture");
  listing.instructions = disassemble(elf.code_at(start, size), start, sampled);
  keep_region(listing);
  add_source_lines(listing, symbols, files, reader_for(listing.function, recording));
}

}  // namespace

void annotate(Listing& listing, const Recording& recording, ProcessFiles& files) {
  try {
    decode(listing, recording, files);
  } catch (const Error& error) {
    listing.problem = error.what();
  }
}

}  // namespace pmuscope
