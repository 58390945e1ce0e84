#include "profiling/symbols/disassembly.h"

#include <fmt/core.h>

#include <bit>
#include <optional>

#include "base/error.h"

#if defined(__x86_64__)
#include <Zydis/Zydis.h>
#elif defined(__aarch64__)
#include <capstone/capstone.h>
#endif

namespace pmuscope {
namespace {

struct Decoded {
  size_t size = 0;
  std::string text;
};

#if defined(__x86_64__)

// After bytes that cannot be read, nothing tells where the next instruction begins.
constexpr size_t kUnreadBytes = SIZE_MAX;

// Zydis has Intel's names for some instructions. Users know objdump's names.
std::string objdump_mnemonic(const ZydisDisassembledInstruction& decoded, std::string name) {
  using Renaming = std::pair<std::string_view, std::string_view>;
  if (name.starts_with("movzx") || name.starts_with("movsx")) {
    const auto letter = [&](int operand) {
      return "bwlq"[std::countr_zero(decoded.operands[operand].size / 8U) % 4];
    };
    return name.substr(0, 4) + letter(1) + letter(0);
  }
  for (const auto& [intel, att] :
       {Renaming{"cdqe", "cltq"}, {"cdq", "cltd"}, {"cqo", "cqto"}, {"cwde", "cwtl"}}) {
    if (name == intel) return std::string(att);
  }
  const std::string plain = ZydisMnemonicGetString(decoded.info.mnemonic);
  for (const std::string stem : {"j", "set", "cmov"}) {
    for (const auto& [intel, att] : {Renaming{"z", "e"},
                                     {"nz", "ne"},
                                     {"nb", "ae"},
                                     {"nbe", "a"},
                                     {"nl", "ge"},
                                     {"nle", "g"}}) {
      if (plain == stem + std::string(intel)) return stem + std::string(att);
    }
  }
  return name;
}

std::optional<Decoded> decode_one(std::string_view code, uint64_t address) {
  ZydisDisassembledInstruction decoded;
  if (ZYAN_FAILED(ZydisDisassembleATT(ZYDIS_MACHINE_MODE_LONG_64, address, code.data(), code.size(),
                                      &decoded))) {
    return std::nullopt;
  }
  ZydisFormatter formatter;
  ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_ATT);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
  for (const auto padding : {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                             ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING}) {
    ZydisFormatterSetProperty(&formatter, padding, ZYDIS_PADDING_DISABLED);
  }
  ZydisFormatterFormatInstruction(&formatter, &decoded.info, decoded.operands,
                                  decoded.info.operand_count_visible, decoded.text,
                                  sizeof(decoded.text), address, nullptr);
  const std::string_view text = decoded.text;
  const size_t end = std::min(text.find(' '), text.size());
  const std::string mnemonic = objdump_mnemonic(decoded, std::string(text.substr(0, end)));
  return Decoded{decoded.info.length,
                 end == text.size() ? mnemonic : fmt::format("{:6}{}", mnemonic, text.substr(end))};
}

#elif defined(__aarch64__)

constexpr size_t kUnreadBytes = 4;

std::optional<Decoded> decode_one(std::string_view code, uint64_t address) {
  static const csh handle = [] {
    csh opened = 0;
    cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &opened);
    return opened;
  }();
  cs_insn* found = nullptr;
  if (cs_disasm(handle, reinterpret_cast<const uint8_t*>(code.data()), code.size(), address, 1,
                &found) != 1) {
    return std::nullopt;
  }
  Decoded decoded{found->size, found->op_str[0] == '\0'
                                   ? found->mnemonic
                                   : fmt::format("{:6} {}", found->mnemonic, found->op_str)};
  cs_free(found, 1);
  return decoded;
}

#else

constexpr size_t kUnreadBytes = 2;

std::optional<Decoded> decode_one(std::string_view /*code*/, uint64_t /*address*/) {
  throw Error("they are shown only on x86_64 and arm64");
}

#endif

}  // namespace

std::vector<Listing::Instruction> disassemble(std::string_view code, uint64_t address,
                                              const std::set<uint64_t>& known_starts) {
  std::vector<Listing::Instruction> instructions;
  while (!code.empty()) {
    const auto next_start = known_starts.upper_bound(address);
    const std::string_view room =
        next_start == known_starts.end() ? code : code.substr(0, *next_start - address);
    Decoded decoded = decode_one(room, address)
                          .value_or(Decoded{std::min(room.size(), kUnreadBytes), "(not decoded)"});
    instructions.push_back({address, std::move(decoded.text)});
    address += decoded.size;
    code.remove_prefix(decoded.size);
  }
  return instructions;
}

}  // namespace pmuscope
