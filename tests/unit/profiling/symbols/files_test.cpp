#include <elf.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>
#include <random>

#include "base/error.h"
#include "profiling/symbols/elf_symbols.h"
#include "profiling/symbols/untrusted_file.h"
#include "support/host/temp_dir.h"

namespace pmuscope {

namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The least that has a symbol: "f", from address 0x5010 up to 0x5020, at file offset 0x10.
struct SmallElf {
  Elf64_Ehdr header{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                    .e_type = ET_DYN,
                    .e_version = EV_CURRENT,
                    .e_phoff = offsetof(SmallElf, segment),
                    .e_shoff = offsetof(SmallElf, sections),
                    .e_phentsize = sizeof(Elf64_Phdr),
                    .e_phnum = 1,
                    .e_shentsize = sizeof(Elf64_Shdr),
                    .e_shnum = 3};
  Elf64_Phdr segment{.p_type = PT_LOAD, .p_flags = PF_X, .p_vaddr = 0x5000, .p_filesz = 0x100};
  Elf64_Sym symbol{
      .st_name = 1, .st_info = STT_FUNC, .st_shndx = 1, .st_value = 0x5010, .st_size = 16};
  char strings[8] = "\0f";
  Elf64_Shdr sections[3] = {
      {},
      {.sh_type = SHT_SYMTAB,
       .sh_offset = offsetof(SmallElf, symbol),
       .sh_size = sizeof(Elf64_Sym),
       .sh_link = 2},
      {.sh_type = SHT_STRTAB, .sh_offset = offsetof(SmallElf, strings), .sh_size = 8}};

  std::string bytes() const { return {reinterpret_cast<const char*>(this), sizeof(*this)}; }
};

std::string name_at_offset(const std::string& bytes, uint64_t offset) {
  const Fd file = file_holding(bytes);
  const ElfFile elf(file);
  elf.build_id();
  SymbolLookup names({elf.layout().address_at(offset)});
  name_from_symbols(elf, names);
  return std::string(names.name_of(elf.layout().address_at(offset)));
}

TEST(ElfFile, NamesOnlyWhatASymbolCovers) {
  EXPECT_EQ(name_at_offset(SmallElf().bytes(), 0x1f), "f");
  EXPECT_EQ(name_at_offset(SmallElf().bytes(), 0x20), "");
}

TEST(ElfFile, ALabelWithoutASizeReachesToTheEndOfItsCode) {
  SmallElf elf;
  elf.symbol.st_size = 0;
  EXPECT_EQ(name_at_offset(elf.bytes(), 0x18), "");
  elf.sections[1].sh_flags = SHF_EXECINSTR;
  elf.sections[1].sh_addr = 0x5010;
  EXPECT_EQ(name_at_offset(elf.bytes(), 0x18), "f");
  EXPECT_EQ(name_at_offset(elf.bytes(), 0x10 + sizeof(Elf64_Sym)), "");
}

TEST(ElfFile, RefusesSizesPastItsLimits) {
  const auto refuses = [](const SmallElf& elf, const char* cause) {
    EXPECT_THAT([&] { name_at_offset(elf.bytes(), 0x10); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  SmallElf elf;
  elf.sections[2].sh_size = 1 << 30;
  refuses(elf, "limit of 256 MiB");
  elf.header.e_shnum = 0;
  elf.sections[0].sh_size = 1 << 30;
  refuses(elf, "limit of 65,534 sections");
  elf.header.e_ident[1] = 'X';
  refuses(elf, "not an ELF file");
}

TEST(ElfFile, SurvivesDamage) {
  std::minstd_rand random(1);
  int refused = 0;
  int named = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = SmallElf().bytes();
    for (int i = 0; i < 4; ++i) bytes[random() % bytes.size()] = static_cast<char>(random());
    if (round % 10 == 0) bytes.resize(random() % bytes.size());
    try {
      named += name_at_offset(bytes, 0x10) == "f" ? 1 : 0;
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_GT(named, 100);
}

TEST(UntrustedFile, StaysInsideTheRootAndOpensOnlyRegularFiles) {
  const test::TempDir directory;
  const std::string secret = directory.write("outside/secret", "outside");
  directory.write("root/real/file", "inside");
  const std::string root_path = directory.path() + "/root";
  std::filesystem::create_symlink("/real", root_path + "/absolute");
  std::filesystem::create_symlink("../outside", root_path + "/up");
  std::filesystem::create_symlink(directory.path() + "/outside", root_path + "/out");
  std::filesystem::create_symlink("real/file", root_path + "/last");
  ASSERT_EQ(::mkfifo((root_path + "/fifo").c_str(), 0600), 0);
  const Fd root(::open(root_path.c_str(), O_PATH | O_CLOEXEC));

  EXPECT_EQ(read_at(open_in_root(root, "/absolute/file"), 0, 100), "inside");
  EXPECT_EQ(read_at(open_in_root(root, "/real/file"), 0, 2), "in");
  for (const char* path :
       {"/up/secret", "/out/secret", "../outside/secret", "/last", "/fifo", "/real"}) {
    EXPECT_FALSE(open_in_root(root, path)) << path;
  }
  EXPECT_TRUE(open_in_root(root, "/last", LastLink::kFollow));
  std::filesystem::create_symlink(secret, root_path + "/escape");
  EXPECT_FALSE(open_in_root(root, "/escape", LastLink::kFollow));
  EXPECT_FALSE(open_in_root(root, secret));
  EXPECT_FALSE(open_proc_link("/dev/null"));
}

}  // namespace
}  // namespace pmuscope
