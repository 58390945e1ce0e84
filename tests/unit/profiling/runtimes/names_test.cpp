// Making names and lines from what a runtime holds, and from memory that holds nonsense.

#include <gtest/gtest.h>

#include <random>

#include "made_up_memory.h"
#include "profiling/runtimes/cpython/python_code.h"
#include "profiling/runtimes/hotspot/java_method.h"
#include "profiling/runtimes/registry.h"
#include "profiling/runtimes/v8/optimized_code.h"

namespace pmuscope {
namespace {

using namespace std::string_view_literals;

std::string language_of(std::string_view path) {
  const RuntimeSupport* kind = kind_of_runtime_in(path);
  return kind ? kind->language : "";
}

TEST(RuntimeFiles, AreKnownByTheirWholeNames) {
  for (const char* path : {"/usr/bin/python3.11", "/venv/bin/python", "/lib/libpython3.14t.so.1.0",
                           "/usr/bin/python3.13 (deleted)"})
    EXPECT_EQ(language_of(path), "Python") << path;
  EXPECT_EQ(language_of("/jdk/lib/server/libjvm.so"), "Java");
  EXPECT_EQ(language_of("/usr/lib/libnode.so.115"), "JavaScript");
  EXPECT_EQ(language_of("/usr/sbin/php-fpm8.2"), "PHP");
  EXPECT_EQ(language_of("/usr/lib/libruby-3.1.so.3.1.2"), "Ruby");
  for (const char* path : {"/bin/node_exporter", "/python3/sshd", "/bin/phpmyadmin", "[vdso]", ""})
    EXPECT_EQ(language_of(path), "") << path;
}

std::vector<uint32_t> lines_of(const LineTable& table, size_t count) {
  std::vector<uint32_t> lines(count);
  for (size_t i = 0; i < count; ++i) lines[i] = table.at(i);
  return lines;
}

// The tables are those of one function with a loop, 200 empty lines and a call on two lines. The
// lines are what its co_lines() gives, and then none past its end.
TEST(PythonLines, AreThoseThatPythonGives) {
  const auto old_form = "\x08\x01\x08\x01\x0a\x01\x00\x7f\x04\x4a\x02\x01\x04\xff"sv;
  EXPECT_EQ(
      lines_of(python_lines(10, old_form, 1), 19),
      (std::vector<uint32_t>{2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 205, 205, 206, 205, 205, 0}));
  const auto new_form =
      "\x80\x00\xd8\x08\x09\x88\x41\x89\x05\x80\x41\xdb\x0d\x0e\x88\x01\xd8\x08\x09\x89\x06\x8a\x01"
      "\xf1\x03\x00\x0e\x0f\xf4\x54\x06\x00\x0c\x0d\x88\x51\xd8\x0d\x0e\xf3\x03\x01\x0c\x10\xf0\x00"
      "\x01\x05\x10"sv;
  EXPECT_EQ(lines_of(python_lines(13, new_form, 1), 32),
            (std::vector<uint32_t>{1,   2,   2,   2,   2,   2,   3,   3,   3,   3,   3,
                                   4,   4,   4,   4,   4,   4,   3,   3,   205, 205, 205,
                                   205, 205, 205, 206, 205, 205, 205, 205, 205, 0}));
}

TEST(JavaNames, AreThoseOfAPerfMapWithoutWhatChangesAtARestart) {
  EXPECT_EQ(java_method_name("shop/Cart", "total", "(I[[Ljava/lang/String;Z)J"),
            "long shop.Cart.total(int, java.lang.String[][], boolean)");
  EXPECT_EQ(java_method_name("shop/Cart$$Lambda$14+0x0000000800c01234", "run", "()V"),
            "void shop.Cart$$Lambda.run()");
  EXPECT_EQ(java_method_name("java/lang/invoke/LambdaForm$MH+0x00007f1c", "invoke", "()V"),
            "void java.lang.invoke.LambdaForm$MH.invoke()");
  for (const char* broken : {"", "(", "(I", "(L)V", "([", "(Q)V", "()"})
    EXPECT_THROW(java_method_name("A", "b", broken), Unreadable) << broken;
}

// Each word is a pointer into the same memory, with or without a tag, or a small number. So every
// pointer leads somewhere, most lead in circles, and some lengths are endless.
TEST(HostileMemory, CostsBoundedReadsAndGivesBoundedNames) {
  const PythonLayout python{.minor = 12, .code = {112, 120, 128, 68, 136, 192}};
  const JvmLayout java{.major = 21, .method = {8, 56, 8, 28, 34, 36, 38, 72, 24, 24, 54, 4, 6}};
  // The upper half of a pointer is 0, so objects of each type are common.
  const V8Layout v8{12, 32, 16, 32, 52, 32, 0, {}, 8, 52, 32, 72, 64};
  size_t named = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    std::minstd_rand random(seed);
    MadeUpMemory process;
    const auto pointer = [&] {
      return MadeUpMemory::kStart + random() % (process.content.size() / 8) * 8;
    };
    for (size_t offset = 0; offset < process.content.size(); offset += 8)
      process.put(MadeUpMemory::kStart + offset,
                  random() % 8 == 0 ? random() % 300 : pointer() + seed % 2);
    V8Heap heap(v8);
    const auto attempt = [&](const std::function<std::string(RemoteMemory&)>& read) {
      RemoteMemory memory = process.after(1);
      process.reads = 0;
      try {
        const std::string name = read(memory);
        EXPECT_LE(name.size(), 16 << 10) << seed;
        named += name.empty() ? 0 : 1;
      } catch (const Unreadable&) {
      }
      EXPECT_LE(process.reads, 512) << seed;
    };
    for (int i = 0; i < 10; ++i) {
      attempt([&](auto& memory) { return read_python_code(python, pointer(), memory, true).name; });
      attempt([&](auto& memory) {
        return read_java_method(java, pointer(), memory, true)->function->name;
      });
      attempt([&](auto& memory) {
        const Sample sample;
        const StackCopy copy;
        const CodeLookup lookup;
        OptimizedCode(heap).calls_at(pointer(), nullptr, {sample, copy, memory, lookup, true});
        const SharedFunction function = heap.function_of_shared(pointer() + 1, memory);
        return function ? function->name : "";
      });
    }
  }
  EXPECT_GT(named, 0) << "every read has failed at its first step";
}

}  // namespace
}  // namespace pmuscope
