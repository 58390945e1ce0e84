#include "symbols/disassembly.h"

#include <capstone/capstone.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include "base/error.h"
#include "model/architecture.h"

namespace pmuscope {
namespace {

constexpr bool kIsX86 = architecture::kElfMachine == EM_X86_64;

// Linked, its tables would add 3.5 MB to the memory of every exporter.
template <typename Function>
Function* capstone_function(const char* name) {
  static const std::string file = fmt::format("libcapstone.so.{}", CS_API_MAJOR);
  static void* const library = ::dlopen(file.c_str(), RTLD_NOW);
  void* function = library ? ::dlsym(library, name) : nullptr;
  if (!function)
    throw Error(fmt::format("{} is missing; install libcapstone{}", file, CS_API_MAJOR));
  return reinterpret_cast<Function*>(function);
}
#define CAPSTONE(name) capstone_function<decltype(name)>(#name)

}  // namespace

std::vector<Listing::Instruction> disassemble(std::string_view code, uint64_t address,
                                              const std::set<uint64_t>& known_starts) {
  csh handle = 0;
  if (architecture::kElfMachine == EM_RISCV ||
      CAPSTONE(cs_open)(kIsX86 ? CS_ARCH_X86 : CS_ARCH_ARM64, kIsX86 ? CS_MODE_64 : CS_MODE_ARM,
                        &handle) != CS_ERR_OK) {
    throw Error("instructions are shown only on x86_64 and arm64");
  }
  if (kIsX86) CAPSTONE(cs_option)(handle, CS_OPT_SYNTAX, CS_OPT_SYNTAX_ATT);
  const auto decode = CAPSTONE(cs_disasm_iter);
  cs_insn* decoded = CAPSTONE(cs_malloc)(handle);

  std::vector<Listing::Instruction> instructions;
  while (!code.empty()) {
    const auto next_start = known_starts.upper_bound(address);
    const size_t room = next_start == known_starts.end()
                            ? code.size()
                            : std::min(code.size(), *next_start - address);
    const auto* bytes = reinterpret_cast<const uint8_t*>(code.data());
    size_t left = room;
    uint64_t end = address;
    size_t size = kIsX86 ? room : std::min<size_t>(room, 4);
    std::string text = "(not decoded)";
    if (decode(handle, &bytes, &left, &end, decoded)) {
      size = decoded->size;
      text = decoded->op_str[0] == '\0'
                 ? decoded->mnemonic
                 : fmt::format("{:7} {}", decoded->mnemonic, decoded->op_str);
    }
    instructions.push_back({address, std::move(text)});
    address += size;
    code.remove_prefix(size);
  }
  CAPSTONE(cs_free)(decoded, 1);
  CAPSTONE(cs_close)(&handle);
  return instructions;
}

}  // namespace pmuscope
